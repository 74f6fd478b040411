import { Goldtrace } from '@goldtrace/sdk';
import { expect, inject } from 'vitest';
import { thumb } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { query } from '../support/postgres.ts';
import { batchesOf, CASES, copyFloor, p95Ms, report, sampleTrace, timeAll, TRACES } from './load.ts';

const sample = (count, first) => Array.from({ length: count }, (_, i) => sampleTrace(first + i));

test('traces', async ({ installation }) => {
  console.log(`\n${inject('clusterUrl') ? 'PostgreSQL' : 'Embedded'}`);
  const { api } = await installation.serve();
  const traces = sample(TRACES, 0);
  const floor = installation.databaseUrl && (await copyFloor(installation.databaseUrl, traces));
  const bodies = batchesOf(traces, 100).map((batch) => Buffer.from(JSON.stringify(batch)));
  const rate = TRACES / (await timeAll(bodies, 4, (body) => api.post('/api/traces', body)));
  report(
    'Ingest, 100 a request, 4 clients',
    rate,
    'traces/s',
    floor ? `${(rate / floor).toFixed(2)} of the COPY floor, ${Math.round(floor)}` : '',
  );

  report(
    'Ingest, 1 a request, 200 clients',
    5000 / (await timeAll(sample(5000, TRACES), 200, (one) => api.post('/api/traces', one))),
    'traces/s',
  );
  const sdk = new Goldtrace({ url: api.url, apiKey: api.key });
  const record = (records) => (records.forEach((one) => sdk.record(one)), sdk.flush({ timeoutMs: 60_000 }));
  report(
    'Ingest, SDK record() and flush()',
    5000 / (await timeAll([sample(5000, TRACES + 5000)], 1, record)),
    'traces/s',
  );
  const thumbs = traces.filter((_, i) => i % 10 === 0).map(({ traceId }) => thumb(traceId, 'down'));
  report(
    'Thumbs-down, 1,000 a request',
    thumbs.length / (await timeAll(batchesOf(thumbs, 1000), 4, (batch) => api.post('/api/feedback', batch))),
    'events/s',
  );
  expect((await api.all('/api/metrics?groupBy=feature'))[0]).toMatchObject({
    traces: TRACES + 10_000,
    thumbsDown: thumbs.length,
  });

  await expect
    .poll(async () => (await api.get('/api/text-index')).pendingSpans, { interval: 200, timeout: 1_500_000 })
    .toBeLessThan(128);
  // Autovacuum would do this within a minute.
  if (installation.databaseUrl) await query(installation.databaseUrl, 'analyze');
  const reads = {
    'Health check, the floor of a read': () => '/healthz',
    List: () => '/api/traces',
    'List by version, from any time': (i) => `/api/traces?promptVersion=v1&to=${traces[(i * 7919) % TRACES].timestamp}`,
    'List of thumbs-down': () => '/api/traces?thumb=down',
    'List that matches nothing': () => '/api/traces?error=true',
    'One trace': (i) => `/api/traces/${traces[(i * 7919) % TRACES].traceId}`,
    'Review queue': () => '/api/review',
    'Review count': () => '/api/review-count',
    'Metrics by version, all time': () => '/api/metrics',
  };
  for (const [name, path] of Object.entries(reads)) report(name, await p95Ms(40, (i) => api.get(path(i))), 'ms p95');
});

test('runs', async ({ installation, model }) => {
  let api;
  report('Start to ready', await timeAll([0], 1, async () => ({ api } = await installation.serve())), 's');
  const cases = sample(CASES, 0).map(({ output }, i) => ({
    id: `c${i}`,
    input: output,
    expect: { mustInclude: ['ok'], maxWords: 5 },
  }));
  report(`Import ${CASES} cases`, await timeAll([cases], 1, (all) => api.dataset(all)), 's');
  await api.prompt('v1', 'Answer {{ input }}');

  const floor = await timeAll(cases, 8, async ({ input }) => {
    const body = JSON.stringify({ model: 'gpt-4o-mini', messages: [{ role: 'user', content: input }] });
    await (await fetch(`${model.url}/chat/completions`, { method: 'POST', body })).json();
  });
  const { id } = await api.post('/api/runs', { dataset: 'd', prompt: 'p', version: 'v1', repeats: 1 });
  await expect
    .poll(async () => (await api.get('/api/runs')).items[0].status, { interval: 250, timeout: 600_000 })
    .toBe('complete');
  const { createdAt, finishedAt, completed } = await api.get(`/api/runs/${id}`);
  const seconds = (Date.parse(finishedAt) - Date.parse(createdAt)) / 1000;
  expect(completed).toBe(CASES);
  report(
    'Run them on an instant model',
    seconds,
    's',
    `${(seconds / floor).toFixed(1)} times a bare fetch loop, ${floor.toFixed(1)} s`,
  );
  report('Its report', await p95Ms(10, () => api.get(`/api/runs/${id}`)), 'ms p95');
  report('A page of its cases', await p95Ms(10, () => api.get(`/api/runs/${id}/cases`)), 'ms p95');
});
