import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';

const overview = (api, params) => api.get(`/api/overview?${new URLSearchParams(params)}`);

test("a trace counts on the viewer's day, under its version", async ({ api, otherApi }) => {
  await api.post('/api/traces', [
    trace('before', { timestamp: '2026-03-01T18:14:59.999999Z', latencyMs: 640 }),
    trace('at', { timestamp: '2026-03-01T18:15:00Z', error: 'Down.' }),
    trace('new', { timestamp: '2026-03-03T00:00:00Z', promptVersion: 'v2', environment: 'staging' }),
    trace('other', { timestamp: '2026-03-04T00:00:00Z', promptVersion: 'a', feature: 'chat', model: 'unknown' }),
  ]);
  const edit = { traceId: 'new', kind: 'edited', changedCharRatio: 0.1 };
  await api.post('/api/feedback', [thumb('new', 'down', { userId: 'a' }), thumb('new', 'down'), edit, edit]);

  const range = { from: '2026-02-28T18:15:00Z', to: '2026-03-04T18:15:00Z', timeZone: 'Asia/Kathmandu' };
  const { series, ...rest } = await overview(api, range);
  const change = { feature: 'summary', promptVersion: 'v2', at: '2026-03-03T00:00:00.000Z' };
  expect(rest).toMatchObject({
    step: 'day',
    total: { traces: 4, errors: 1, thumbsDown: 1, edited: 1, checked: 0, priced: 3, unpricedCalls: 1 },
    changes: [change],
    latestChange: change,
    features: ['chat', 'summary'],
    environments: ['staging'],
  });
  expect(series).toMatchObject([
    { promptVersion: 'a', points: [null, null, null, { traces: 1, costUsd: null, meanCostUsd: null }] },
    { promptVersion: 'v2', points: [null, null, { traces: 1, thumbsDown: 1, edited: 1 }, null] },
    { promptVersion: 'v1', points: [{ latencyMs: { p50: 640, p95: 640 } }, { errors: 1 }, null, null] },
  ]);

  expect(await overview(api, { feature: 'chat' })).toMatchObject({ total: { traces: 1 }, latestChange: null });
  expect(await overview(api, { environment: 'staging' })).toMatchObject({ total: { traces: 1 } });
  expect(await overview(api, { from: '2026-03-05T00:00:00Z' })).toMatchObject({
    total: null,
    changes: [],
    latestChange: change,
  });
  expect(await overview(api, { to: '2020-01-01T00:00:00Z' })).toMatchObject({ periods: [], hasTraces: true });
  expect(await overview(otherApi, range)).toMatchObject({ hasTraces: false, total: null, series: [], features: [] });
});

test('without a range it covers all time, and totals the versions that it leaves out', async ({ api }) => {
  const versions = Array.from({ length: 30 }, (_, index) => trace(`t${index}`, { promptVersion: `v${index}` }));
  const ends = ['1970-01-01T00:00:00Z', '2199-12-31T23:59:59.999999Z'].map((timestamp) =>
    trace(timestamp, { timestamp }),
  );
  await api.post('/api/traces', [...versions, ...ends]);
  const { step, total, series, omittedVersions } = await overview(api, {});
  expect([step, total.traces, series.length, omittedVersions]).toEqual(['year', 32, 24, 6]);
});

test.for([
  ['timeZone=Mars/Olympus', /timeZone: must be an IANA/],
  ['from=2026-01-02T00:00:00Z&to=2026-01-01T00:00:00Z', /to: must be later/],
  ['userId=a', /userId/],
])('%s is refused by name', async ([query, message], { api }) => {
  const { status, text } = await api.send('GET', `/api/overview?${query}`);
  expect([status, text]).toEqual([400, expect.stringMatching(message)]);
});
