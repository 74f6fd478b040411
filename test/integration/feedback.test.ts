import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';

const queued = async (api) => (await api.all('/api/review')).map(({ traceId }) => traceId);

test('feedback may precede its trace, and its resend counts once', async ({ api }) => {
  const event = thumb('t', 'down', { id: 'f1', comment: 'Wrong day' });
  await api.post('/api/feedback', [event, event]);
  await api.post('/api/feedback', event);
  expect(await queued(api)).toEqual([]);

  await api.post('/api/traces', trace('t'));
  expect((await api.get('/api/traces/t')).feedback).toMatchObject([
    { id: 'f1', kind: 'thumb', value: 'down', comment: 'Wrong day' },
  ]);
  expect(await api.all('/api/review')).toMatchObject([{ traceId: 't', reasons: ['thumbs-down'] }]);
  expect(await api.all('/api/metrics')).toMatchObject([{ key: 'v1', thumbsDown: 1 }]);
});

test("a user's later thumb replaces the earlier one, even when that is sent again", async ({ api }) => {
  await api.post('/api/traces', trace('t'));
  for (const [id, value] of [
    ['f1', 'down'],
    ['f2', 'up'],
    ['f1', 'down'],
  ])
    await api.post('/api/feedback', thumb('t', value, { id, userId: 'u' }));
  expect(await api.get('/api/traces/t')).toMatchObject({ thumbsUp: 1, thumbsDown: 0, feedback: [{ id: 'f2' }] });
  expect(await api.all('/api/traces?thumb=down')).toEqual([]);
  expect(await queued(api)).toEqual([]);
});

test('thumbs are ordered by their timestamps, and within a batch by position', async ({ api }) => {
  await api.post('/api/traces', [trace('late'), trace('batch')]);
  await api.post('/api/feedback', thumb('late', 'up', { timestamp: '2026-03-01T10:00:01Z' }));
  await api.post('/api/feedback', [
    thumb('late', 'down', { timestamp: '2026-03-01T10:00:00Z' }),
    thumb('batch', 'up'),
    thumb('batch', 'down'),
  ]);
  expect(await queued(api)).toEqual(['batch']);
});

test("many users' thumbs at once are all counted", async ({ api }) => {
  await api.post('/api/traces', [trace('a'), trace('b')]);
  const votes = Array.from({ length: 40 }, (_, i) =>
    (i % 2 ? ['a', 'b'] : ['b', 'a']).map((id) => thumb(id, i % 4 ? 'up' : 'down', { userId: `u${i}` })),
  );
  await Promise.all(votes.map((events) => api.post('/api/feedback', events)));
  expect(await api.all('/api/traces')).toMatchObject(Array(2).fill({ thumbsUp: 30, thumbsDown: 10 }));
});

test('every kind is stored, and a bad event is named', async ({ api }) => {
  const events = [
    { kind: 'edited', changedCharRatio: 0.4, editedOutput: 'Sent on Tuesday.' },
    { kind: 'regenerated' },
    { kind: 'regenerated' },
    { kind: 'copied' },
    { kind: 'abandoned' },
    ...[0.5, false, 'good'].map((value) => ({ kind: 'score', name: 'quality', value })),
  ];
  const bad = [
    { kind: 'edited', changedCharRatio: 40 },
    { kind: 'like' },
    { kind: 'score', name: 'n', value: 1, traceId: undefined },
  ];
  await api.post('/api/traces', trace('t'));
  const { accepted, rejected } = await api.post(
    '/api/feedback',
    [...events, ...bad].map((event) => ({ traceId: 't', ...event })),
  );
  expect(accepted).toBe(8);
  expect(rejected.map(({ index, message }) => `${index} ${message.split(':')[0]}`)).toEqual([
    '8 changedCharRatio',
    '9 kind',
    '10 traceId',
  ]);
  expect((await api.get('/api/traces/t')).feedback).toMatchObject(events);
});

test('a ratio printed with more digits than a double has is read', async ({ api }) => {
  expect(
    await api.post('/api/feedback', '{"traceId":"t","kind":"edited","changedCharRatio":0.33333333333333331}'),
  ).toEqual({ accepted: 1, rejected: [] });
});

test('a score may name a session instead of a trace', async ({ api }) => {
  const score = { id: 's', kind: 'score', name: 'resolved', value: true };
  await api.post('/api/feedback', Array(2).fill({ ...score, sessionId: 'chat-1' }));
  expect(await api.all('/api/sessions/chat-1/feedback')).toMatchObject([score]);
});

test('pages on other sites may send feedback, and nothing else', async ({ api }) => {
  const preflight = {
    origin: 'https://shop.example',
    'access-control-request-method': 'POST',
    'access-control-request-headers': 'authorization',
  };
  const allowed = async (path) =>
    (await api.send('OPTIONS', path, undefined, preflight)).headers.get('access-control-allow-origin');
  expect([await allowed('/api/feedback'), await allowed('/api/traces')]).toEqual(['*', null]);
});
