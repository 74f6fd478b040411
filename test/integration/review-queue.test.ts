import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { createClient, thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { chat, request, span, traceIdOf } from '../support/otlp.ts';

const at = (second) => new Date(Date.UTC(2026, 2, 1, 0, 0, second)).toISOString();
const event = (traceId, kind, fields) => ({ traceId, kind, id: kind, ...fields });
const ids = async (api, query = '') => (await api.all(`/api/review?${query}`, 2)).map(({ traceId }) => traceId);
const groups = async (api, query = '') =>
  (await api.all(`/api/review?grouped=true&${query}`, 2)).map(({ traceId, groupSize }) => [traceId, groupSize]);
const reasons = async (api) => (await api.all('/api/review')).map(({ traceId, reasons }) => [traceId, ...reasons]);

async function complain(api, inputs, fields) {
  const entries = Object.entries(inputs);
  await api.post(
    '/api/traces',
    entries.map(([id, input], second) => trace(id, { input, timestamp: at(second), ...fields })),
  );
  await api.post(
    '/api/feedback',
    entries.map(([id]) => thumb(id, 'down')),
  );
}

const TRACES = [
  trace('left'),
  trace('failed', { error: 'Timeout', feature: 'chat' }),
  trace('first try', { sessionId: 's' }),
  trace('second try', { sessionId: 's', promptVersion: 'v2' }),
  trace('other question', { sessionId: 's', input: 'Close my account.' }),
  trace('other session', { sessionId: 'z' }),
  trace('rewritten'),
  trace('touched up'),
  trace('disliked'),
  trace('worst', { error: 'Timeout' }),
  trace('forgiven'),
].map((one, second) => ({ ...one, timestamp: at(second) }));
const EVENTS = [
  event('left', 'abandoned'),
  ...['first try', 'second try', 'other question', 'other session'].map((id) => event(id, 'regenerated')),
  event('rewritten', 'edited', { changedCharRatio: 0.3 }),
  event('touched up', 'edited', { changedCharRatio: 0.29 }),
  event('disliked', 'thumb', { value: 'down' }),
  event('worst', 'thumb', { value: 'down' }),
  event('forgiven', 'thumb', { value: 'down', timestamp: at(1) }),
  event('forgiven', 'thumb', { value: 'up', timestamp: at(2), id: 'later' }),
  event('never sent', 'abandoned'),
];
const QUEUE = [
  ['worst', 'thumbs-down', 'error'],
  ['disliked', 'thumbs-down'],
  ['rewritten', 'edited'],
  ['first try', 'regenerated'],
  ['second try', 'regenerated'],
  ['failed', 'error'],
  ['left', 'abandoned'],
];

test('the queue is in order of severity, and can be filtered', async ({ api }) => {
  await api.post('/api/traces', TRACES);
  await api.post('/api/feedback', EVENTS);
  expect(await reasons(api)).toEqual(QUEUE);
  expect(await ids(api, 'reason=error')).toEqual(['worst', 'failed']);
  expect(await ids(api, 'feature=chat')).toEqual(['failed']);
  expect(await ids(api, 'promptVersion=v2&reason=regenerated')).toEqual(['second try']);
  expect(await api.get('/api/review-count?reason=thumbs-down')).toEqual({ open: 2 });
  expect(await groups(api)).toEqual([
    ['worst', 6],
    ['failed', 1],
  ]);
  expect(await groups(api, 'reason=regenerated')).toEqual([['first try', 2]]);
});

test('any order of arrival, with resends and reads in between, gives the same queue', async ({ server }) => {
  const sends = [...TRACES.map((one) => ['/api/traces', one]), ...EVENTS.map((one) => ['/api/feedback', one])];
  const twice = [...sends, ...sends];
  for (const order of fc.sample(fc.shuffledSubarray(twice, { minLength: twice.length }), { seed: 4, numRuns: 3 })) {
    const api = createClient(server.url, (await server.api.post('/api/projects', { name: 'order' })).adminKey);
    while (order.length)
      await Promise.all([...order.splice(0, 3).map((sent) => api.post(...sent)), api.get('/api/review-count')]);
    expect(await reasons(api)).toEqual(QUEUE);
    expect(await groups(api)).toEqual([
      ['worst', 6],
      ['failed', 1],
    ]);
  }
});

test("a late error is queued, and a cancelled call or a draw's trace is not", async ({ api }) => {
  const [late, cancelled, draw] = [traceIdOf('late'), traceIdOf('cancelled'), '901d7ace0de0ca'.padEnd(32, '1')];
  const failed = { ...chat(1), status: { code: 2, message: 'Broken' } };
  await api.post(
    '/v1/traces',
    request([span(late, {}), span(cancelled, { ...failed, 'goldtrace.cancelled': true }), span(draw, failed)]),
  );
  await api.post('/api/feedback', thumb(draw, 'down'));
  expect(await ids(api)).toEqual([]);
  await api.post('/v1/traces', request([span(late, { id: 2, parent: 1, ...failed })]));
  expect(await reasons(api)).toEqual([[late, 'error']]);
});

test('a dismissed item stays closed until there is a new complaint', async ({ api }) => {
  const send = async () => {
    await api.post('/api/traces', trace('t', { error: 'Timeout' }));
    await api.post('/api/feedback', [thumb('t', 'down'), event('t', 'abandoned', { id: null })]);
  };
  await send();
  await api.post('/api/review/t/dismiss');
  await send();
  expect(await ids(api)).toEqual([]);
  await api.post('/api/feedback', thumb('t', 'down', { userId: 'someone else' }));
  expect(await reasons(api)).toEqual([['t', 'thumbs-down', 'error', 'abandoned']]);
  expect((await api.send('POST', '/api/review/unknown/dismiss')).status).toBe(404);
});

test('near-duplicates are grouped in any script, and a shared template is no likeness', async ({ api }) => {
  const template = Array.from({ length: 300 }, (_, word) =>
    word.toString(26).replace(/\d/g, (d) => 'qrstuvwxyz'[d]),
  ).join(' ');
  await complain(api, {
    en: 'Where is my order 1234? It has not arrived.',
    en2: 'where is my ORDER 98, it has not arrived yet',
    zh: '我的订单到现在还没有送到，请帮我查一下',
    zh2: '我的订单到现在还没有送到，请帮我查一下吧！',
    vi: 'Đơn hàng của tôi bị trừ tiền hai lần',
    vi2: 'đơn hàng của tôi bị trừ tiền hai lần ạ'.normalize('NFD'),
    activate: 'How do I activate my card?',
    cancel: 'How do I cancel my card?',
    filled: `${template} Please tell me when the shop in Hanoi opens on Sunday`,
    filled2: `${template} I want a refund because these headphones broke after one week`,
  });
  expect(await groups(api)).toEqual([
    ['en', 2],
    ['zh', 2],
    ['vi', 2],
    ['activate', 1],
    ['cancel', 1],
    ['filled', 1],
    ['filled2', 1],
  ]);
});

test('an outage is one group, which is dismissed and reopened as one', async ({ api }) => {
  const failed = (id, second) =>
    trace(id, { input: `Question ${id}`, error: `429 after ${second} s`, timestamp: at(second) });
  await api.post('/api/traces', [...['a', 'b', 'c'].map(failed), { ...failed('d', 9), promptVersion: 'v2' }]);
  await api.post('/api/review/a/dismiss');
  expect(await groups(api)).toEqual([['b', 3]]);
  expect(await api.post('/api/review/b/dismiss?group=true&promptVersion=v1')).toEqual({ dismissed: 2 });
  expect(await groups(api)).toEqual([['d', 1]]);
  await api.post('/api/review/b/reopen');
  const [{ groupId }] = await api.all('/api/review');
  expect([await groups(api), await ids(api, `groupId=${groupId}`)]).toEqual([[['b', 3]], ['b', 'c', 'd']]);
});

test('reviewers who ask at once never get the same item or group', async ({ api }) => {
  await complain(api, { a: 'alpha', a2: 'Alpha!', b: 'beta', c: 'gamma', d: 'delta' });
  const reviewers = await Promise.all(Array(6).fill('developer').map(api.withScope));
  const claims = await Promise.all(reviewers.map((reviewer) => reviewer.post('/api/review-claims')));
  expect(claims.map(({ claim }) => claim?.traceId ?? 'none').sort()).toEqual(['a', 'b', 'c', 'd', 'none', 'none']);

  await api.post('/api/traces', trace('unqueued'));
  const rush = await Promise.all(reviewers.map((reviewer) => reviewer.send('PUT', '/api/review/unqueued/claim')));
  expect(rush.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409, 409, 409]);
});

test("another's item is refused until their claim ends", async ({ api }) => {
  await complain(api, { a: 'alpha', twin: 'Alpha!' });
  await api.dataset([]);
  const other = await api.withScope('developer');
  await other.put('/api/review/a/claim');
  await api.delete('/api/review/a/claim');
  expect((await api.all('/api/review')).map(({ claimedBy }) => claimedBy)).toEqual(
    Array(2).fill(expect.stringContaining('key developer')),
  );
  expect(await other.all('/api/review')).toMatchObject([{ claimedBy: null }, { claimedBy: null }]);
  await expect(api.post('/api/review/a/promote', { dataset: 'd', expect: {} })).rejects.toThrow(
    /409.*key developer.*is reviewing/,
  );
  await expect(api.post('/api/review/twin/dismiss?group=true')).rejects.toThrow(/409.*near-duplicate/);

  await other.put('/api/review/a/claim?seconds=1');
  await sleep(1100);
  await api.put('/api/review/a/claim');
  await api.post('/api/review/a/dismiss');
  expect(await other.put('/api/review/a/claim')).toMatchObject({ closed: true });
});

test('erasure leaves nothing of an item, and its group and attempt carry on without it', async ({ installation }) => {
  const { api } = await installation.serve();
  await complain(api, { quokka: 'Where is my card?' }, { sessionId: 's' });
  await ids(api);
  await api.post('/api/traces', [
    trace('b', { input: 'Where is my card?', sessionId: 's' }),
    trace('c', { input: 'where is my card' }),
  ]);
  await api.post('/api/feedback', [event('quokka', 'regenerated'), event('b', 'regenerated'), event('b', 'abandoned')]);
  expect(await reasons(api)).toEqual([
    ['quokka', 'thumbs-down', 'regenerated'],
    ['b', 'regenerated', 'abandoned'],
  ]);
  await api.put('/api/review/quokka/claim');
  await api.post('/api/feedback', event('quokka', 'abandoned'));

  await api.delete('/api/traces/quokka');
  expect(await reasons(api)).toEqual([['b', 'abandoned']]);
  await api.post('/api/feedback', thumb('c', 'down'));
  expect(await groups(api)).toEqual([['c', 2]]);
  expect(JSON.stringify(await installation.dump())).not.toContain('quokka');
});
