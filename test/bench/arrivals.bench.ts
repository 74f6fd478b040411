import { Goldtrace } from '@goldtrace/sdk';
import { inject } from 'vitest';
import { test } from '../support/fixtures.ts';
import { batchesOf, report, sampleTrace, timeAll } from './load.ts';
import { chatSpan, otlpBodies, otlpBody, sender, text, traceIdAt } from './otlp-load.ts';
import { diskUsed, indexed } from './usage.ts';

let used = 0;
const sample = (count) => Array.from({ length: count }, () => sampleTrace(used++));

/** The children end first, and their root last. */
function agentTrace(spans) {
  const traceId = traceIdAt(`agent ${used++}`);
  return Array.from({ length: spans }, (_, i) =>
    chatSpan(used++, Date.now() + i, { traceId, spanId: spans - i, parentId: i < spans - 1 && 1 }),
  );
}

test('other ways in which traces arrive', async ({ installation }) => {
  console.log(`\nArrivals, ${inject('clusterUrl') ? 'PostgreSQL' : 'embedded'}`);
  const { api } = await installation.serve();
  const headers = { authorization: `Bearer ${api.key}` };
  const otlp = sender(`${api.url}/v1/traces`, headers);
  const native = sender(`${api.url}/api/traces`, { ...headers, 'content-type': 'application/json' });
  async function time(name, count, unit, items, clients, send) {
    report(name, count / (await timeAll(items, clients, send)), `${unit}/s`);
    await indexed(api);
  }

  const prompted = otlpBodies(0, 10_000, () => Date.now(), { system: text(6000) });
  await time('With one system prompt of 6 KB', 10_000, 'traces', prompted, 4, otlp);
  if (installation.databaseUrl)
    report('Disk for each', (await diskUsed(installation.databaseUrl)).rest / 10_000, 'bytes');

  const json = (records) => Buffer.from(JSON.stringify(records));
  await time('JSON, 100 a request, 4 clients', 30_000, 'traces', batchesOf(sample(30_000), 100).map(json), 4, native);
  await time('JSON, 1 a request, 200 clients', 10_000, 'traces', sample(10_000).map(json), 200, native);

  const sdk = new Goldtrace({ url: api.url, apiKey: api.key });
  const record = (records) => (records.forEach((one) => sdk.record(one)), sdk.flush({ timeoutMs: 60_000 }));
  await time('SDK record() and flush()', 5000, 'traces', [sample(5000)], 1, record);

  // An exporter's batch holds ten spans of each of ten traces that are under way.
  const pieces = batchesOf(
    Array.from({ length: 400 }, () => agentTrace(50)),
    10,
  ).flatMap((traces) =>
    [0, 10, 20, 30, 40].map((from) => otlpBody(traces.flatMap((spans) => spans.slice(from, from + 10)))),
  );
  await time('Traces of 50 spans, each in 5 pieces', 20_000, 'spans', pieces, 4, otlp);
  for (const spans of [300, 3000]) {
    const bodies = batchesOf(agentTrace(spans), 10).map(otlpBody);
    await time(`One trace of ${spans} spans, 10 a request`, spans, 'spans', bodies, 1, otlp);
  }
});
