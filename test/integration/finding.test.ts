import { parse } from 'csv-parse/sync';
import { expect } from 'vitest';
import { thumb, trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { chat, request, span, traceIdOf } from '../support/otlp.ts';

const at = (minute) => `2026-03-01T18:0${minute}:00.000Z`;
const exported = async (api, query) => (await api.send('GET', `/api/trace-export?${query}`)).text;
const lines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test('every filter narrows the list, the totals and the export alike', async ({ api }) => {
  await api.post('/api/traces', [
    trace('a', {
      timestamp: at(3),
      environment: 'staging',
      tags: ['vip', 'vi'],
      latencyMs: 900,
      timeToFirstTokenMs: 40,
    }),
    trace('b', { timestamp: at(2), tags: ['vi'], inputTokens: 1e6, cachedInputTokens: 5, retrievedIds: ['kb-1'] }),
    trace('c', { timestamp: at(1), model: 'acme', error: 'Down' }),
  ]);
  await api.post('/api/feedback', [
    { traceId: 'a', kind: 'score', name: 'csat', value: 2 },
    { traceId: 'a', kind: 'score', name: 'tone', value: 'polite' },
    { traceId: 'b', kind: 'score', name: 'csat', value: 5 },
    { traceId: 'b', kind: 'score', name: 'solved', value: false },
    { traceId: 'b', kind: 'regenerated' },
  ]);
  const expected = {
    'environment=staging': 'a',
    'traceId=c&name=summary': 'c',
    'tag=vi': 'ab',
    'tag=vi&tag=vip': 'a',
    'minLatencyMs=900': 'a',
    'maxLatencyMs=899.5': 'bc',
    'maxTimeToFirstTokenMs=40': 'a',
    'minCostUsd=0.1': 'b',
    'maxCostUsd=0.1': 'a',
    'minInputTokens=11&minCachedInputTokens=5': 'b',
    'minFailedSpans=1': 'c',
    'cancelled=false&error=false': 'ab',
    'retrievedId=kb-1': 'b',
    'feedback=regenerated': 'b',
    'feedback=any': 'ab',
    'feedback=none': 'c',
    'score=csat&maxScore=3': 'a',
    'score=solved&scoreValue=false': 'b',
    'scoreValue=polite': 'a',
    'minScore=0&maxScore=0': 'b',
    'q=+': 'abc',
  };
  for (const [query, ids] of Object.entries(expected)) {
    const listed = await api.found(query);
    const counted = (await api.all(`/api/metrics?${query}`))[0].traces;
    const written = lines(await exported(api, query)).map(({ traceId }) => traceId);
    expect([listed, counted, written], query).toEqual([[...ids], ids.length, [...ids]]);
  }
  expect((await api.send('GET', '/api/traces?minLatencyMs=slow')).body.error.message).toBe(
    'minLatencyMs: must be a number',
  );
});

test('sessions and users add up their traces, the latest first', async ({ api }) => {
  await api.post('/api/traces', [
    trace('1', { timestamp: at(1), sessionId: 's1', input: 'Hello' }),
    trace('2', { timestamp: at(4), sessionId: 's1', userId: 'kim@example.com', error: 'Down' }),
    trace('3', { timestamp: at(2), sessionId: 's2', userId: 'kim@example.com', feature: 'search' }),
    trace('4', { timestamp: at(2), sessionId: 's3', userId: 42 }),
    trace('5', { timestamp: at(5) }),
  ]);
  await api.post('/api/feedback', thumb('2', 'down'));
  const first = {
    sessionId: 's1',
    traces: 2,
    errors: 1,
    thumbsDown: 1,
    inputTokens: 20,
    firstAt: at(1),
    lastAt: at(4),
    inputPreview: 'Hello',
  };
  const sessions = await api.all('/api/sessions', 1);
  expect(sessions).toMatchObject([first, { sessionId: 's3', userId: '42' }, { sessionId: 's2' }]);
  expect(await api.get('/api/sessions/s1')).toEqual(sessions[0]);
  expect(await api.all('/api/sessions?feature=search')).toMatchObject([{ sessionId: 's2' }]);

  const users = await api.all('/api/users', 1);
  expect(users).toMatchObject([
    { userId: expect.stringMatching(/^\[email:/), sessions: 2, traces: 2 },
    { userId: '42' },
  ]);
  expect(await api.get('/api/users/kim@example.com')).toEqual(users[0]);
  expect((await api.send('GET', '/api/sessions/none')).status).toBe(404);
});

test('each session is listed once and in order, however far back its traces reach', async ({ api }) => {
  // Long runs of one session, two traces to an instant, and a session that comes back again and again.
  const traces = Array.from({ length: 600 }, (_, n) =>
    trace(`t${n}`, {
      sessionId: n % 70 === 3 ? 'returning' : `s${n < 20 ? 99 - n : 50 - Math.floor(n / 90)}`,
      timestamp: new Date(Date.UTC(2026, 2, 1, 0, -Math.floor(n / 2))).toISOString(),
    }),
  );
  await api.post('/api/traces', traces);
  const inOnePage = await api.all('/api/sessions');

  expect(inOnePage).toHaveLength(new Set(traces.map(({ sessionId }) => sessionId)).size);
  for (const limit of [1, 3]) expect(await api.all('/api/sessions', limit)).toEqual(inOnePage);
});

test("a session's turns come with what was said, and stay in their project", async ({ api, otherApi }) => {
  await api.post(
    '/api/traces',
    [1, 2, 3].map((n) => trace(`t${n}`, { timestamp: at(n), sessionId: n < 3 ? 's' : 'other', output: `Answer ${n}` })),
  );
  await api.post('/api/feedback', thumb('t1', 'down'));

  expect(await api.all('/api/sessions/s/turns', 1)).toMatchObject([
    { traceId: 't2', output: 'Answer 2', feedback: [], spans: [] },
    { traceId: 't1', output: 'Answer 1', feedback: [{ value: 'down' }] },
  ]);
  expect(await otherApi.all('/api/sessions/s/turns', 1)).toEqual([]);
});

test('an export holds every trace once, across pages, with its content and feedback', async ({ api }) => {
  await api.post(
    '/api/traces',
    Array.from({ length: 2100 }, (_, i) => trace(`t${i}`, { timestamp: at(i % 3), input: `number ${i}` })),
  );
  await api.post('/api/feedback', thumb('t7', 'down'));
  const rows = lines(await exported(api, 'q=number'));
  expect(rows.map(({ traceId }) => traceId)).toEqual(await api.found({}));
  expect(rows.every(({ traceId, input }) => input === `number ${traceId.slice(1)}`)).toBe(true);
  expect(rows.find(({ traceId }) => traceId === 't7')).toMatchObject({ thumbsDown: 1, feedback: [{ value: 'down' }] });
});

test('large traces are exported whole, and spans on request', async ({ api }) => {
  const noise = (i) => Array.from({ length: 40_000 }, (_, j) => traceIdOf([i, j])).join(' ');
  for (const i of [1, 2, 3, 4])
    await api.post(
      '/v1/traces',
      request([
        span(traceIdOf(i), { from: i, 'goldtrace.input': noise(i) }),
        span(traceIdOf(i), { id: 2, parent: 1, from: 9, ...chat(5), 'gen_ai.output.messages': `answer ${i}` }),
      ]),
    );
  const rows = lines(await exported(api, 'spans=true'));
  expect(
    rows.map(({ input, output, spans }, i) => [input === noise(4 - i), output, spans.length, spans[1].output]),
  ).toEqual([4, 3, 2, 1].map((i) => [true, `answer ${i}`, 2, `answer ${i}`]));
});

test('CSV keeps quotes, line breaks, long integers and half an emoji, and no cell is a formula', async ({ api }) => {
  const body = JSON.stringify(
    trace('t', { input: '=1+1', output: 'say "hi",\nok \ud83d', feature: '@SUM(A1)', metadata: { order: 0 } }),
  );
  await api.post('/api/traces', body.replace('"order":0', '"order":9007199254740993'));
  const reply = await fetch(`${api.url}/api/trace-export?format=csv`, {
    headers: { authorization: `Bearer ${api.key}` },
  });
  const bytes = Buffer.from(await reply.arrayBuffer());
  expect([reply.headers.get('content-disposition'), bytes.subarray(0, 3).toString('hex')]).toEqual([
    'attachment; filename="traces.csv"',
    'efbbbf',
  ]);
  expect(parse(bytes, { bom: true, columns: true })).toMatchObject([
    {
      input: "'=1+1",
      feature: "'@SUM(A1)",
      output: 'say "hi",\nok �',
      metadata: '{"order":9007199254740993}',
      reasoningTokens: '',
    },
  ]);
  expect(await exported(api, '')).toContain('{"order":9007199254740993}');
});

test('NaN is refused with its place, and a number beyond any double reads back as it was sent', async ({ api }) => {
  const withValue = (value) => JSON.stringify(trace('t', { metadata: { x: 0 } })).replace('"x":0', `"x":${value}`);
  expect((await api.send('POST', '/api/traces', withValue('NaN'))).body.error.message).toMatch(/not JSON.*"x":NaN/);
  await api.post('/api/traces', withValue('1e999'));
  expect([(await api.send('GET', '/api/traces/t')).text, await exported(api, '')]).toEqual(
    Array(2).fill(expect.stringContaining('"x":1e999')),
  );
});
