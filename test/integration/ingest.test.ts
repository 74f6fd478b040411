import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';

const many = (count, fields) => Array.from({ length: count }, (_, i) => trace(`t${i}`, fields?.(i)));

test('every field reads back as it was sent', async ({ api }) => {
  const sent = trace('a/b ?ü', {
    input: [{ role: 'user', content: 'Xin chào' }],
    output: { z: 1, a: [null, true] },
    latencyMs: 812.25,
    retrievedIds: ['doc-1'],
    timeToFirstTokenMs: 40,
    error: 'Timed out. '.repeat(100),
    timestamp: '2026-03-01T18:45:00.123456Z',
    sessionId: 's1',
    userId: 'u1',
    environment: 'production',
    tags: ['a', 'b "quoted", {x}'],
    metadata: { snake_case: { nested_key: 1 } },
    variables: { tone: 'calm' },
  });
  expect(await api.post('/api/traces', sent)).toEqual({ accepted: 1, rejected: [] });

  const stored = await api.get(`/api/traces/${encodeURIComponent(sent.traceId)}`);
  expect(stored).toMatchObject({ ...sent, spanCount: 1, llmCalls: 1, feedback: [] });
  expect(Object.keys(stored.output)).toEqual(['z', 'a']);
  expect(await api.all('/api/traces')).toMatchObject([
    { traceId: sent.traceId, timestamp: sent.timestamp, tags: sent.tags, inputPreview: 'Xin chào' },
  ]);
});

test('a field that we do not know is kept on the span', async ({ api }) => {
  await api.post('/api/traces', trace('t', { temperature: 0.2 }));
  const { spans } = await api.get('/api/traces/t');
  expect(await api.get(`/api/traces/t/spans/${spans[0].spanId}`)).toMatchObject({
    parentSpanId: null,
    attributes: { temperature: 0.2 },
  });
});

test('a resend counts once and keeps its first time', async ({ api }) => {
  await api.post('/api/traces', [trace('t'), trace('t')]);
  const first = await api.get('/api/traces/t');
  expect(await api.post('/api/traces', trace('t'))).toEqual({ accepted: 1, rejected: [] });
  expect(await api.get('/api/traces/t')).toEqual(first);
  expect(await api.all('/api/metrics')).toMatchObject([{ traces: 1, inputTokens: 10 }]);
});

test('other content under a used id is refused, not dropped in silence', async ({ api }) => {
  await api.post('/api/traces', trace('t'));
  const reply = await api.post('/api/traces', [
    {},
    trace('t', { output: 'Another answer' }),
    trace('u'),
    trace('u', { input: 'x' }),
  ]);
  expect(reply.accepted).toBe(1);
  expect(reply.rejected.slice(1)).toEqual(
    [1, 3].map((index) => ({ index, message: expect.stringContaining('traceId: already names') })),
  );
  expect((await api.get('/api/traces/t')).output).toBe(trace('t').output);
});

test('a bad record is named by index and field, and its neighbours are kept', async ({ api }) => {
  const deep = JSON.parse(`${'['.repeat(200)}${']'.repeat(200)}`);
  const bad = [
    { latencyMs: 'slow' },
    { output: undefined },
    { timestamp: '2027-01-02 09:30' },
    { tags: ['ok', 7] },
    { input: deep },
    { traceId: 'x'.repeat(129) },
  ];
  const { accepted, rejected } = await api.post('/api/traces', [
    trace('first'),
    ...bad.map((fields) => trace('bad', fields)),
    trace('last'),
  ]);
  expect(accepted).toBe(2);
  expect(rejected.map(({ index, message }) => `${index} ${message.split(':')[0]}`)).toEqual([
    '1 latencyMs',
    '2 output',
    '3 timestamp',
    '4 tags[1]',
    '5 input',
    '6 traceId',
  ]);
  expect((await api.all('/api/traces')).map(({ traceId }) => traceId)).toEqual(['last', 'first']);
});

test('NUL, half an emoji and a long integer cost nothing', async ({ api }) => {
  const body = JSON.stringify([
    trace('a\0', { output: 'a\0b \ud83d', metadata: { 'k\0': 1 }, input: { order: 0 } }),
    trace('cut', { output: `${'x'.repeat(138)}😀😀` }),
  ]);
  await api.post('/api/traces', body.replace('"order":0', '"order":9007199254740993'));
  const { body: stored, text } = await api.send('GET', '/api/traces/a%00');
  expect(stored).toMatchObject({ output: 'a␀b \ufffd', metadata: { 'k␀': 1 } });
  expect(text).toContain('"input":{"order":9007199254740993}');
  await api.post('/api/feedback', { traceId: 'cut', kind: 'thumb', value: 'down', comment: 'a\0b' });
  expect((await api.get('/api/traces/cut')).feedback).toMatchObject([{ comment: 'a␀b' }]);
  expect((await api.get('/api/traces/cut')).outputPreview).toBe(`${'x'.repeat(138)}…`);
});

test('a gzipped body and one with a byte-order mark are read', async ({ api }) => {
  await api.post('/api/traces', gzipSync(JSON.stringify(trace('zipped'))), { 'content-encoding': 'gzip' });
  await api.post('/api/traces', `\ufeff${JSON.stringify(trace('marked'))}\r\n`);
  expect(await api.all('/api/traces')).toHaveLength(2);
});

test.for([
  { name: 'broken JSON', body: '{"traceId":', status: 400, says: /not JSON/ },
  { name: 'Latin-1 text', body: Buffer.from('{"input":"café"}', 'latin1'), status: 400, says: /UTF-8/ },
  { name: 'an empty body', body: '', status: 400, says: /one JSON object/ },
  {
    name: 'a form',
    body: 'a=1',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    status: 415,
    says: /Content-Type/,
  },
  {
    name: 'a body that inflates past the limit',
    body: gzipSync(' '.repeat(17 * 2 ** 20)),
    headers: { 'content-encoding': 'gzip' },
    status: 413,
    says: /16 MiB/,
  },
  { name: 'too many records', body: Array(10_001).fill({}), status: 413, says: /10000 records/ },
])('$name gets a refusal that names the cause', async ({ body, headers, status, says }, { api }) => {
  const reply = await api.send('POST', '/api/traces', body, headers);
  expect([reply.status, reply.body.error.message]).toEqual([status, expect.stringMatching(says)]);
});

test('writers that meet in opposite orders all succeed, with exact totals', async ({ api }) => {
  const batch = many(300);
  const replies = await Promise.all(
    [batch, batch.toReversed(), batch, batch.toReversed()].map((traces) => api.post('/api/traces', traces)),
  );
  expect(replies.map(({ accepted }) => accepted)).toEqual([300, 300, 300, 300]);
  expect(await api.all('/api/metrics')).toMatchObject([{ traces: 300, outputTokens: 1500 }]);
});

test('cached tokens are part of the input, and what is unknown has no cost', async ({ api }) => {
  const timestamp = '2026-01-01T00:00:00Z';
  await api.post('/api/traces', [
    trace('cached', { timestamp, inputTokens: 1000, cachedInputTokens: 800, outputTokens: 100, reasoningTokens: 60 }),
    trace('unknown-model', { model: 'acme-2-mini' }),
    trace('unknown-tokens', { inputTokens: undefined, outputTokens: null }),
  ]);
  expect((await api.get('/api/traces/cached')).costUsd).toBeCloseTo((200 * 0.15 + 800 * 0.075 + 100 * 0.6) / 1e6, 12);
  expect(await api.get('/api/traces/unknown-model')).toMatchObject({ costUsd: null, unpricedCalls: 1 });
  expect(await api.get('/api/traces/unknown-tokens')).toMatchObject({ costUsd: null, inputTokens: null });
});

test('personal data is in no reply and no log, and a user id that is an address is still found', async ({
  api,
  server,
}) => {
  const email = 'lan.pham@mail.example.org';
  const everywhere = {
    input: [{ role: 'user', content: email }],
    output: JSON.stringify({ email }),
    error: email,
    userId: email,
    sessionId: email,
    tags: [email],
    metadata: { [email]: [email] },
    other: email,
  };
  await api.post('/api/traces', trace('t', everywhere));
  await api.post('/api/feedback', [
    { traceId: 't', id: email, kind: 'thumb', value: 'down', comment: email, userId: email },
    { traceId: 't', kind: 'edited', changedCharRatio: 1, editedOutput: email },
  ]);
  const detail = await api.get('/api/traces/t');
  const shown = [
    detail,
    await api.get(`/api/traces/t/spans/${detail.spans[0].spanId}`),
    await api.all('/api/review'),
    server.output,
  ];
  expect(JSON.stringify(shown)).not.toContain('lan.pham');
  expect(await api.all(`/api/traces?userId=${email}`)).toMatchObject([
    { traceId: 't', userId: detail.feedback[0].userId },
  ]);
});
