import { afterEach, expect, test, vi } from 'vitest';
import { Goldtrace } from '../src/index.ts';
import { connect, llmTrace, startBackend } from './support/backend.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test('a trace is stamped with the start of its call and the environment, unless it has its own', async () => {
  const { goldtrace, backend } = await connect({ environment: 'production' });
  vi.setSystemTime('2026-03-01T12:00:00Z');
  goldtrace.record(llmTrace('a', { latencyMs: 1500 }));
  goldtrace.record(llmTrace('b', { timestamp: '2020-01-01T00:00:00Z', environment: 'test' }));

  expect(await goldtrace.flush()).toEqual({
    ok: true,
    delivered: 2,
    rejected: 0,
    dropped: 0,
    pending: 0,
    running: 0,
    errors: [],
  });
  expect(backend.requests).toMatchObject([{ path: '/api/traces', authorization: 'Bearer key' }]);
  expect(backend.traces).toMatchObject([
    { timestamp: '2026-03-01T11:59:58.500Z', environment: 'production' },
    { timestamp: '2020-01-01T00:00:00Z', environment: 'test' },
  ]);
});

test('a record is sent as it was at the call, with every digit of a BigInt', async () => {
  const { goldtrace, backend } = await connect();
  const input = { order: 9007199254740993n, debt: -5n, text: 'ok \ud83d' };
  const trace = llmTrace('a', { input });
  goldtrace.record(trace);
  input.text = 'changed';
  await goldtrace.flush();

  expect(backend.requests[0]?.body).toContain('{"order":9007199254740993,"debt":-5,"text":"ok \\ud83d"}');
  expect(trace).not.toHaveProperty('timestamp');
});

test('a cycle or a throwing getter costs that record alone', async () => {
  const { goldtrace, backend, errors } = await connect();
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  goldtrace.record(llmTrace('cycle', { input: cycle }));
  goldtrace.feedback({
    kind: 'copied',
    get traceId(): string {
      throw new Error('gone');
    },
  });
  goldtrace.record(llmTrace('good'));

  expect(await goldtrace.flush()).toMatchObject({ ok: false, delivered: 1, dropped: 2 });
  expect(errors.map(({ code }) => code)).toEqual(['unserializable', 'unserializable']);
  expect(backend.traces).toMatchObject([{ traceId: 'good' }]);
});

test('feedback made in one millisecond gets distinct ids and increasing times', async () => {
  const { goldtrace, backend } = await connect();
  vi.setSystemTime('2099-01-01T00:00:00Z');
  goldtrace.feedback({ traceId: 'a', kind: 'thumb', value: 'up' });
  goldtrace.feedback({ traceId: 'a', kind: 'thumb', value: 'down' });
  goldtrace.feedback({ sessionId: 's', kind: 'score', name: 'csat', value: 4, id: 'own', timestamp: new Date(0) });
  await goldtrace.flush();

  expect(backend.feedback.map(({ timestamp }) => timestamp)).toEqual([
    '2099-01-01T00:00:00.000000Z',
    '2099-01-01T00:00:00.000001Z',
    '1970-01-01T00:00:00.000Z',
  ]);
  expect(new Set(backend.feedback.map(({ id }) => id)).size).toBe(3);
  expect(backend.feedback[2]?.id).toBe('own');
});

test.each(['/tools/llm', '/tools/llm/'])('the variables name the server and the key, under %s', async (path) => {
  const backend = await startBackend();
  vi.stubEnv('GOLDTRACE_URL', backend.url + path);
  vi.stubEnv('GOLDTRACE_API_KEY', 'from-env\n');
  const goldtrace = new Goldtrace();
  goldtrace.record(llmTrace('a'));
  await goldtrace.flush();

  expect(backend.requests).toMatchObject([{ path: '/tools/llm/api/traces', authorization: 'Bearer from-env' }]);
});

test.each([{ apiKey: undefined }, { apiKey: 'secret\nkey' }, { url: 'secret' }, { url: 'http://me:secret@127.0.0.1' }])(
  'the unusable setting %j is reported without being repeated',
  async (options) => {
    vi.stubEnv('GOLDTRACE_API_KEY', undefined);
    const { goldtrace, backend, errors } = await connect(options);
    goldtrace.record(llmTrace('a'));

    expect(await goldtrace.flush()).toMatchObject({ ok: false, dropped: 1, errors: [{ code: 'invalid_config' }] });
    expect(errors[0]?.message).not.toContain('secret');
    expect(backend.requests).toEqual([]);
  },
);

test('a limit that is no number is reported and replaced', async () => {
  const { goldtrace } = await connect({ maxBatchRecords: NaN });
  goldtrace.record(llmTrace('a'));
  expect(await goldtrace.flush()).toMatchObject({ delivered: 1, errors: [{ code: 'invalid_config' }] });
});

test('the default handler names the cause once a minute', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  vi.stubEnv('GOLDTRACE_API_KEY', undefined);
  const { goldtrace } = await connect({ apiKey: undefined, onError: undefined });
  for (const id of ['a', 'b', 'c']) goldtrace.record(llmTrace(id));
  vi.setSystemTime(Date.now() + 61_000);
  goldtrace.record(llmTrace('d'));

  expect(warn.mock.calls).toEqual([
    [expect.stringContaining('GOLDTRACE_API_KEY')],
    [expect.stringContaining('2 more')],
  ]);
});

test('a handler that records and then throws harms nothing', async () => {
  const onError = vi.fn((): void => {
    goldtrace.record(llmTrace('from-handler'));
    throw new Error('broken handler');
  });
  const { goldtrace } = await connect({ url: 'nowhere', onError });
  goldtrace.record(llmTrace('a'));

  expect(await goldtrace.flush()).toMatchObject({ dropped: 2 });
  expect(onError).toHaveBeenCalledOnce();
});

test('records of any size and script keep their bytes while they wait, among others that are dropped', async () => {
  const { goldtrace, backend } = await connect({ maxQueueRecords: 300 });
  const inputs = Array.from({ length: 320 }, (_, i) => `${i}退😀é`.repeat((i * 37) % 5000));
  for (const input of inputs) goldtrace.record(llmTrace('a', { input }));

  expect(await goldtrace.flush()).toMatchObject({ delivered: 300, dropped: 20 });
  expect(backend.traces.every(({ input }, i) => input === inputs[i])).toBe(true);
});
