import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';

const ids = (items) => items.map(({ traceId }) => traceId);

test('each filter narrows the list and the metrics alike', async ({ api }) => {
  const at = (day) => `2026-03-0${day}T00:00:00Z`;
  await api.post('/api/traces', [
    trace('plain', { timestamp: at(1) }),
    trace('other', {
      timestamp: at(2),
      feature: 'chat',
      promptVersion: 'v2',
      model: 'm',
      sessionId: 's',
      userId: 'u',
      error: 'Failed',
    }),
    trace('late', { timestamp: at(3) }),
  ]);
  await api.post('/api/feedback', [thumb('other', 'down'), thumb('late', 'up')]);

  for (const filter of [
    'feature=chat',
    'promptVersion=v2',
    'model=m',
    'sessionId=s',
    'userId=u',
    'thumb=down',
    'error=true',
    `from=${at(2)}&to=2026-03-03T07:00:00%2B07:00`,
  ]) {
    expect(ids(await api.all(`/api/traces?${filter}`)), filter).toEqual(['other']);
    expect(await api.all(`/api/metrics?${filter}`), filter).toMatchObject([{ key: 'v2', traces: 1 }]);
  }
  expect(ids(await api.all('/api/traces'))).toEqual(['late', 'other', 'plain']);
});

test.for(['promptversion=v1', 'limit=1001', 'cursor=nonsense', 'from=yesterday'])(
  '%s is refused, not ignored',
  async (query, { api }) => {
    const { status, body } = await api.send('GET', `/api/traces?${query}`);
    expect([status, body.error.message]).toEqual([400, expect.stringContaining(query.split('=')[0])]);
  },
);

test('paging over tied and microsecond-apart times shows each trace once', async ({ api }) => {
  const tied = Array.from({ length: 101 }, (_, i) => trace(`tie-${i}`, { timestamp: '2026-03-01T18:45:00Z' }));
  const close = Array.from({ length: 9 }, (_, i) =>
    trace(`close-${i}`, { timestamp: `2026-03-01T18:45:00.00000${i + 1}Z` }),
  );
  await api.post('/api/traces', [...tied, ...close]);
  const listed = ids(await api.all('/api/traces', 7));
  expect(listed.slice(0, 9)).toEqual(ids(close).reverse());
  expect(listed.toSorted()).toEqual(ids([...tied, ...close]).sort());
});

test('metrics add up by prompt version, and what is unknown stays null', async ({ api }) => {
  const v1 = Array.from({ length: 100 }, (_, i) =>
    trace(`a${i}`, { latencyMs: i + 1, error: i < 3 ? 'Failed' : undefined }),
  );
  await api.post('/api/traces', [
    ...v1,
    trace('b', { promptVersion: 'v2', model: 'acme', inputTokens: null, outputTokens: null }),
  ]);
  await api.post('/api/feedback', [
    thumb('a0', 'down', { userId: 'x' }),
    thumb('a0', 'down', { userId: 'y' }),
    thumb('a1', 'up'),
    thumb('never-sent', 'down'),
  ]);

  expect(await api.all('/api/metrics?groupBy=promptVersion', 1)).toEqual([
    {
      key: 'v1',
      traces: 100,
      errors: 3,
      thumbsUp: 1,
      thumbsDown: 1,
      inputTokens: 1000,
      outputTokens: 500,
      costUsd: expect.closeTo(0.00045, 12),
      unpricedCalls: 0,
      latencyMs: { p50: 50, p95: 95 },
    },
    {
      key: 'v2',
      traces: 1,
      errors: 0,
      thumbsUp: 0,
      thumbsDown: 0,
      inputTokens: null,
      outputTokens: null,
      costUsd: null,
      unpricedCalls: 1,
      latencyMs: { p50: 100, p95: 100 },
    },
  ]);
  expect(await api.all('/api/metrics?groupBy=feature')).toMatchObject([{ key: 'summary', traces: 101 }]);
});
