import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { connect, llmTrace } from './support/backend.ts';

const never = () => new Promise<undefined>(() => {});
const failure = (status: number, message = 'no') => ({ status, body: { error: { code: 'x', message } } });

test('records leave in the background, in order, in batches bounded by count and bytes', async () => {
  const { goldtrace, backend } = await connect({ maxBatchRecords: 3, maxBatchBytes: 2000, flushIntervalMs: 10 });
  const sizes = [1, 1, 1, 1, 1000, 1000, 1, 1];
  sizes.forEach((size, index) => goldtrace.record(llmTrace(String(index), { input: 'x'.repeat(size) })));
  await vi.waitFor(() => expect(backend.traces).toHaveLength(8));

  expect(backend.requests.map(({ body }) => (JSON.parse(body) as unknown[]).length)).toEqual([3, 2, 3]);
  expect(backend.traces.map(({ traceId }) => traceId).join('')).toBe('01234567');
});

test('a serverless flush waits for a slow send that is already in flight', async () => {
  const { goldtrace, backend } = await connect({ flushIntervalMs: 0 });
  backend.intercept = () => sleep(300, undefined);
  goldtrace.record(llmTrace('a'));
  await vi.waitFor(() => expect(backend.requests).toHaveLength(1), { interval: 5 });

  expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 1 });
  expect(backend.traces).toHaveLength(1);
});

test('flush does not wait for records that came after it', async () => {
  const { goldtrace, backend } = await connect({ maxBatchRecords: 1 });
  backend.intercept = ({ body }) => (body.includes('later') ? never() : undefined);
  goldtrace.record(llmTrace('first'));
  const flushed = goldtrace.flush();
  goldtrace.record(llmTrace('later'));

  expect(await flushed).toMatchObject({ ok: true, delivered: 1, pending: 0 });
});

test('a 401 reaches onError and each waiting flush, and is not retried', async () => {
  const { goldtrace, backend, errors } = await connect();
  backend.intercept = () => failure(401, 'Unknown key');
  goldtrace.record(llmTrace('a'));

  const refused = { ok: false, delivered: 0, rejected: 1, errors: [{ code: 'unauthorized', status: 401 }] };
  expect(await Promise.all([goldtrace.flush(), goldtrace.flush()])).toMatchObject([refused, refused]);
  expect(errors[0]?.message).toContain('401 (Unknown key)');
  expect(backend.requests).toHaveLength(1);
  expect(await goldtrace.flush()).toMatchObject({ ok: true, rejected: 0, errors: [] });
});

test('a rejection in the background shows in the next flush', async () => {
  const { goldtrace, backend, errors } = await connect({ flushIntervalMs: 0 });
  const rejected = [{ index: 1, message: 'latencyMs: expected a number' }];
  backend.intercept = () => ({ status: 200, body: { accepted: 1, rejected } });
  goldtrace.record(llmTrace('good'));
  goldtrace.record(llmTrace('bad', { latencyMs: NaN }));
  await vi.waitFor(() => expect(errors[0]?.message).toContain('latencyMs'));

  expect(await goldtrace.flush()).toMatchObject({ ok: false, delivered: 1, rejected: 1, errors });
});

test.each([
  ['a page', { status: 200, body: 'Welcome' }],
  ['a redirect', { status: 302, headers: { location: '/login' } }],
  ['a 404', failure(404)],
])('%s from the wrong server is no delivery', async (_name, answer) => {
  const { goldtrace, backend } = await connect();
  backend.intercept = () => answer;
  goldtrace.record(llmTrace('a'));

  expect(await goldtrace.flush()).toMatchObject({ ok: false, rejected: 1, errors: [{ code: 'rejected' }] });
  expect(backend.requests).toHaveLength(1);
});

test('a retry resends the same event after Retry-After, however often the app flushes', async () => {
  const { goldtrace, backend } = await connect();
  backend.intercept = () =>
    backend.requests.length > 1 ? undefined : { status: 429, headers: { 'retry-after': '1' } };
  goldtrace.feedback({ traceId: 'a', kind: 'copied' });

  expect(await goldtrace.flush({ timeoutMs: 200 })).toMatchObject({ ok: false, pending: 1 });
  expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 1 });
  const [first, second] = backend.requests;
  expect(second?.body).toBe(first?.body);
  expect(Number(second?.at) - Number(first?.at)).toBeGreaterThan(950);
});

test('what was queued during an outage arrives afterwards, with no flush', async () => {
  const { goldtrace, backend, errors } = await connect({ flushIntervalMs: 0 });
  await backend.stop();
  goldtrace.record(llmTrace('a'));
  await vi.waitFor(() => expect(errors[1]?.message).toContain('ECONNREFUSED'));
  goldtrace.record(llmTrace('b'));
  await backend.restart();

  await vi.waitFor(() => expect(backend.traces).toMatchObject([{ traceId: 'a' }, { traceId: 'b' }]), 4000);
});

test('a request that hangs is given up and retried, and holds up no other route', async () => {
  const { goldtrace, backend } = await connect({ requestTimeoutMs: 400 });
  let hangs = true;
  backend.intercept = ({ path }) => (hangs && path === '/api/traces' ? never() : undefined);
  goldtrace.record(llmTrace('a'));
  goldtrace.feedback({ traceId: 'a', kind: 'copied' });

  expect(await goldtrace.flush({ timeoutMs: 300 })).toMatchObject({
    delivered: 1,
    pending: 1,
    errors: [{ code: 'timeout' }],
  });
  hangs = false;
  expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 1 });
});

test.each([{ maxQueueRecords: 2 }, { maxQueueBytes: 2500 }])(
  'the bound %j counts its drops and frees up',
  async (limit) => {
    const { goldtrace } = await connect(limit);
    const text = 'x'.repeat(1000);
    goldtrace.feedback({ traceId: 'a', kind: 'thumb', value: 'up', comment: text });
    for (const id of ['a', 'b', 'c']) goldtrace.record(llmTrace(id, { input: text }));

    expect(await goldtrace.flush()).toMatchObject({ delivered: 2, dropped: 2, errors: [{ code: 'queue_full' }] });
    goldtrace.record(llmTrace('d', { input: text }));
    expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 1 });
  },
);

test.each([400, 500])('a record that always gets a %i costs no other', { timeout: 30_000 }, async (status) => {
  const { goldtrace, backend } = await connect();
  backend.intercept = ({ body }) => (body.includes('poison') ? failure(status) : undefined);
  for (const id of ['a', 'poison', 'b', 'c']) goldtrace.record(llmTrace(id));

  expect(await goldtrace.flush({ timeoutMs: 25_000 })).toMatchObject({ delivered: 3, rejected: 1, pending: 0 });
  expect(backend.traces.map(({ traceId }) => traceId)).toEqual(['a', 'b', 'c']);
});

test('a record over the limit of the server is cut, and keeps its numbers', async () => {
  const { goldtrace, backend } = await connect();
  const input = { order: 9007199254740993n, text: '😀'.repeat(4.5e6) };
  goldtrace.record(llmTrace('large', { input, inputTokens: 7 }));
  goldtrace.record(llmTrace('small'));

  expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 2, errors: [{ code: 'too_large' }] });
  const large = backend.requests.find(({ body }) => body.includes('large'));
  expect(large?.body).toContain('"order":9007199254740993');
  expect(large?.body.slice(-400)).toMatch(/😀\[cut: \d+ more characters\]"\}.*"inputTokens":7/);
});

test('a record of too many small values loses its content, and keeps its timing and usage', async () => {
  const { goldtrace, backend } = await connect({ maxQueueBytes: 10_000 });
  goldtrace.record(llmTrace('large', { input: new Array(10_000).fill(1), inputTokens: 7 }));

  expect(await goldtrace.flush()).toMatchObject({ ok: true, errors: [{ code: 'too_large' }] });
  expect(backend.traces).toMatchObject([{ input: '[cut: too large]', latencyMs: 5, inputTokens: 7 }]);
});

test('a record that cannot be cut to size is dropped alone', async () => {
  const { goldtrace } = await connect({ maxQueueBytes: 10_000 });
  goldtrace.record(llmTrace('large', { tags: new Array(10_000).fill('a') }));
  goldtrace.record(llmTrace('small'));

  expect(await goldtrace.flush()).toMatchObject({ delivered: 1, dropped: 1, errors: [{ code: 'too_large' }] });
});

test('an upload that never finishes holds up no other record, and is cut until it gets through', async () => {
  const { goldtrace, backend } = await connect({ maxBatchBytes: 50_000, requestTimeoutMs: 300 });
  backend.intercept = ({ body }) => (body.length > 60_000 ? never() : undefined);
  goldtrace.record(llmTrace('large', { input: 'x'.repeat(100_000), inputTokens: 7 }));
  goldtrace.record(llmTrace('small'));

  expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 2 });
  expect(backend.traces).toMatchObject([
    { traceId: 'small' },
    { traceId: 'large', input: expect.stringContaining('x[cut: '), inputTokens: 7 },
  ]);
});

test('an outage cuts nothing from a large record', async () => {
  const { goldtrace, backend, errors } = await connect({ maxBatchBytes: 50_000, flushIntervalMs: 0 });
  await backend.stop();
  goldtrace.record(llmTrace('large', { input: 'x'.repeat(100_000) }));
  await vi.waitFor(() => expect(errors.length).toBeGreaterThan(3), 10_000);
  await backend.restart();

  expect(await goldtrace.flush()).toMatchObject({ ok: true });
  expect(backend.traces[0]?.input).toHaveLength(100_000);
});

test('large records are cut before they crowd small ones out of the queue', async () => {
  const { goldtrace } = await connect({ maxQueueBytes: 1_000_000, maxBatchBytes: 10_000 });
  for (const id of ['a', 'b', 'c']) goldtrace.record(llmTrace(id, { input: 'x'.repeat(495_000) }));
  for (let i = 0; i < 200; i++) goldtrace.record(llmTrace(String(i)));

  expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 203 });
});

test.each([
  ['text', 'x'.repeat(50_000)],
  ['many values', new Array(50_000).fill(1)],
])("a span's input of %s is still JSON after it is cut", async (_name, input) => {
  const { goldtrace, backend } = await connect({ maxQueueBytes: 20_000 });
  goldtrace.span({ input, usage: { inputTokens: 7 } }, () => {});

  expect(await goldtrace.flush()).toMatchObject({ ok: true });
  expect(backend.spans).toMatchObject([
    { input: expect.stringContaining('[cut: '), attributes: { 'gen_ai.usage.input_tokens': 7 } },
  ]);
});

test('flush says how many spans are still running, and the next one sends them', async () => {
  const { goldtrace } = await connect();
  const span = goldtrace.startSpan('late');

  expect(await goldtrace.flush()).toMatchObject({ delivered: 0, running: 1 });
  span.end();
  expect(await goldtrace.flush()).toMatchObject({ delivered: 1, running: 0 });
});
