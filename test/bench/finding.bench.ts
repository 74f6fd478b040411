import { readFileSync } from 'node:fs';
import { ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import { expect, inject } from 'vitest';
import { test } from '../support/fixtures.ts';
import { traceIdOf } from '../support/otlp.ts';
import { query } from '../support/postgres.ts';
import { batchesOf, copyFloor, p95Ms, report, sampleTrace, timeAll, TRACES } from './load.ts';

const resource = { attributes: { 'service.name': 'shop' } };
const instrumentationScope = { name: 'bench' };
const parts = (role, content) => JSON.stringify([{ role, parts: [{ type: 'text', content }] }]);

function asSpan({ traceId, input, output, timestamp, latencyMs, promptVersion, userId }, i) {
  const seconds = Math.floor(Date.parse(timestamp) / 1000);
  return {
    name: 'chat gpt-4o-mini',
    kind: 2,
    spanContext: () => ({ traceId: traceIdOf(traceId), spanId: '00000000000000a1', traceFlags: 1 }),
    startTime: [seconds, 0],
    endTime: [seconds + Math.floor(latencyMs / 1000), Math.floor((latencyMs % 1000) * 1e6)],
    status: { code: 0 },
    links: [],
    events: [],
    resource,
    instrumentationScope,
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'openai',
      'gen_ai.request.model': 'gpt-4o-mini',
      'gen_ai.usage.input_tokens': 400,
      'gen_ai.usage.output_tokens': 120,
      // One word of its own for each trace, and one for every thousandth.
      'gen_ai.input.messages': parts('user', `Ticket n${i}x${i % 1000 ? '' : ' escalated'}. ${input[0].content}`),
      'gen_ai.output.messages': parts('assistant', output),
      'goldtrace.prompt_version': promptVersion,
      'session.id': `session-${Math.floor(i / 4)}`,
      'user.id': userId,
    },
  };
}

const peakMb = ({ pid }) => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

test('OTLP, search, export and erasure', async ({ installation }) => {
  console.log(`\n${inject('clusterUrl') ? 'PostgreSQL' : 'Embedded'}`);
  const server = await installation.serve();
  const { api } = server;
  const traces = Array.from({ length: TRACES }, (_, i) => sampleTrace(i));
  const floor = installation.databaseUrl && (await copyFloor(installation.databaseUrl, traces));
  const bodies = batchesOf(traces.map(asSpan), 100).map((spans) => ProtobufTraceSerializer.serializeRequest(spans));
  const seconds = await timeAll(bodies, 4, (body) =>
    api.post('/v1/traces', body, { 'content-type': 'application/x-protobuf' }),
  );
  report(
    'Ingest, OTLP protobuf, 100 a request',
    TRACES / seconds,
    'traces/s',
    floor ? `${(TRACES / seconds / floor).toFixed(2)} of the COPY floor, ${Math.round(floor)}` : '',
  );

  const pending = async () => (await api.get('/api/text-index')).pendingSpans;
  const behind = await pending();
  const catchingUp = await timeAll([0], 1, () =>
    expect.poll(pending, { interval: 200, timeout: 1_500_000 }).toBeLessThan(128),
  );
  report('Spans not yet indexed when it ended', behind, 'spans', `caught up in ${catchingUp.toFixed(1)} s`);
  if (installation.databaseUrl) {
    await query(installation.databaseUrl, 'vacuum analyze');
    const [{ index, rest }] = await query(
      installation.databaseUrl,
      `select pg_total_relation_size('text_blocks') as index, pg_total_relation_size('spans') + pg_total_relation_size('traces') as rest`,
    );
    report('Disk for a trace', rest / TRACES, 'bytes', `and ${Math.round(index / TRACES)} in the text index`);
  }

  const any = (i) => (i * 7919) % TRACES;
  const reads = {
    'Search, a word of one trace': (i) => `/api/traces?q=n${any(i)}x`,
    'Search, a word of one in 1,000': () => '/api/traces?q=escalated',
    'Search, a common word, from any time': (i) => `/api/traces?q=order&to=${traces[any(i)].timestamp}`,
    'Search, a common word of one user': (i) => `/api/traces?q=order&userId=user-${i}`,
    'Search, common words that never meet': () => '/api/traces?q=order+the+order',
    'Metrics of a common word': () => '/api/metrics?q=order',
    'A filter that no index serves, and few pass': () => '/api/traces?minLatencyMs=2199',
    Sessions: () => '/api/sessions',
    Users: () => '/api/users',
  };
  for (const [name, path] of Object.entries(reads)) report(name, await p95Ms(20, (i) => api.get(path(i))), 'ms p95');

  for (const format of ['jsonl', 'csv']) {
    const before = peakMb(server);
    const took = await timeAll([format], 1, async () => {
      const { body } = await fetch(`${api.url}/api/trace-export?format=${format}`, {
        headers: { authorization: `Bearer ${api.key}` },
      });
      await body.pipeTo(new WritableStream());
    });
    report(
      `Export as ${format}`,
      TRACES / took,
      'traces/s',
      `peak memory rose by ${Math.round(peakMb(server) - before)} MB`,
    );
  }
  report(
    'Erase a trace',
    await p95Ms(20, (i) => api.delete(`/api/traces/${traceIdOf(traces[any(i)].traceId)}`)),
    'ms p95',
  );
  report(
    `Erase a user with ${TRACES / 1000} traces`,
    await p95Ms(3, (i) => api.delete(`/api/users/user-${i}`)),
    'ms p95',
  );
});
