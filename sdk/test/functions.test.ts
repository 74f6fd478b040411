import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { connect } from './support/backend.ts';

test('a wrapped function keeps its name, this and result, and stays synchronous', async () => {
  const { goldtrace, onlySpan } = await connect();
  function total(this: { tax: number }, prices: number[], shipping: number) {
    return prices.splice(0).reduce((a, b) => a + b) + shipping + this.tax;
  }
  const cart = { tax: 1, total: goldtrace.wrap(total, { kind: 'tool' }) };

  expect([cart.total([2, 3], 4), cart.total.name, cart.total.length]).toEqual([10, 'total', 2]);
  expect(await onlySpan()).toMatchObject({
    ...{ name: 'total', input: [[2, 3], 4], output: 10 },
    attributes: { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'total' },
  });
});

test('each kind has its operation, and an embedding keeps no vectors', async () => {
  const { goldtrace, spans } = await connect();
  for (const kind of ['llm', 'embedding', 'retrieval', 'agent', 'other'] as const) goldtrace.span({ kind }, () => [1]);

  expect((await spans()).map(({ attributes, output }) => [attributes['gen_ai.operation.name'], output])).toEqual([
    ['chat', [1]],
    ['embeddings', undefined],
    ['retrieval', [1]],
    ['invoke_agent', [1]],
    [undefined, [1]],
  ]);
});

test("the handle describes another provider's call, and its output replaces the result", async () => {
  const { goldtrace, onlySpan } = await connect();
  const promise = goldtrace.span({ kind: 'llm', provider: 'acme', model: 'a', input: 'Hi' }, async (span) => {
    span.set({ usage: { inputTokens: 1000, cachedInputTokens: 800 }, timeToFirstTokenMs: 20 });
    await sleep(30);
    goldtrace.currentSpan()?.set({ model: 'a-0901', usage: { outputTokens: 0 }, output: 'Hello', userId: 'u' });
    return { raw: true };
  });

  expect(await promise).toEqual({ raw: true });
  const span = await onlySpan();
  expect(span).toMatchObject({ traceId: goldtrace.traceIdOf(promise), input: 'Hi', output: 'Hello' });
  expect(span.durationMs).toBeGreaterThan(25);
  expect(span.attributes).toMatchObject({
    ...{ 'gen_ai.provider.name': 'acme', 'gen_ai.request.model': 'a-0901', 'user.id': 'u' },
    ...{ 'gen_ai.usage.input_tokens': 1000, 'gen_ai.usage.cache_read.input_tokens': 800 },
    ...{ 'gen_ai.usage.output_tokens': 0, 'gen_ai.response.time_to_first_chunk': 0.02 },
  });
});

test('a retrieval sends its query and documents, without their other columns', async () => {
  const { goldtrace, onlySpan } = await connect();
  const rows = [{ id: 7, content: 'Refunds take a week.', score: 0.9, vector: [0.1] }];
  const search = (_query: string) => goldtrace.currentSpan()?.set({ documents: rows, retrievedIds: [7] });
  goldtrace.wrap(search, { kind: 'retrieval' })('refund');

  expect((await onlySpan()).attributes).toMatchObject({
    'gen_ai.retrieval.query.text': 'refund',
    'gen_ai.retrieval.documents': '[{"id":"7","content":"Refunds take a week.","score":0.9}]',
    'goldtrace.retrieved_ids': ['7'],
  });
});

test.each(['throws', 'rejects'])(
  'a function that %s gives the app its error, and the span an exception',
  async (how) => {
    const { goldtrace, onlySpan } = await connect();
    const error = new RangeError('Too far');
    const fail = () => {
      throw error;
    };

    if (how === 'throws') expect(goldtrace.wrap(fail)).toThrow(error);
    else await expect(goldtrace.span('step', async () => fail())).rejects.toBe(error);
    expect(await onlySpan()).toMatchObject({
      ...{ traceId: goldtrace.traceIdOf(error), status: { code: 2, message: 'Too far' } },
      events: [
        { name: 'exception', attributes: { 'exception.type': 'RangeError', 'exception.stacktrace': error.stack } },
      ],
    });
  },
);

test('an abort is a cancellation, and a rejection with nothing is still an error', async () => {
  const { goldtrace, spans } = await connect();
  await expect(goldtrace.span('a', () => sleep(1, 0, { signal: AbortSignal.abort() }))).rejects.toThrow('aborted');
  await expect(goldtrace.span('b', () => Promise.reject())).rejects.toBeUndefined();

  expect(await spans()).toMatchObject([
    { status: { code: 0 }, attributes: { 'goldtrace.cancelled': true } },
    { status: { code: 2 } },
  ]);
});

test('a lazy query is run once', async () => {
  const { goldtrace, onlySpan } = await connect();
  let runs = 0;
  const query = { then: (resolve: (rows: number) => void) => resolve(++runs) };

  expect(await goldtrace.span('query', () => query)).toBe(1);
  expect([runs, (await onlySpan()).output]).toEqual([1, 1]);
});

test('bytes are left out, and a Map and a Set keep their contents', async () => {
  const { goldtrace, onlySpan } = await connect();
  const upload = goldtrace.wrap((_file: Buffer, _seen: Set<bigint>) => new Map([['vector', new Float32Array(3)]]));
  upload(Buffer.from('secret'), new Set([1n]));

  expect(await onlySpan()).toMatchObject({ input: ['[6 bytes]', [1]], output: { vector: '[12 bytes]' } });
});

test('capture: false keeps arguments and results out', async () => {
  const { goldtrace, onlySpan } = await connect();
  goldtrace.wrap((secret: string) => secret, { capture: false })('secret');
  expect(JSON.stringify(await onlySpan())).not.toContain('secret');
});

test('values and options that cannot be read cost the app nothing', async () => {
  const { goldtrace, backend } = await connect();
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();

  expect(goldtrace.wrap((value: object) => value)(cycle)).toBe(cycle);
  expect(goldtrace.span('revoked', () => proxy) === proxy).toBe(true);
  expect(goldtrace.span({ tags: 5 as never, name: 'bad tags' }, () => 1)).toBe(1);
  expect(goldtrace.span(null as never, (span) => span.set({ output: 1 }) ?? 2)).toBe(2);
  expect(goldtrace.scope(null as never, () => 3)).toBe(3);
  expect(await goldtrace.flush()).toMatchObject({ delivered: 3, running: 0 });
  expect(backend.spans.map(({ name }) => name)).toEqual(['other', 'revoked', 'bad tags']);
});

test('a span from startSpan() is sent once, when the app ends it', async () => {
  const { goldtrace, onlySpan } = await connect();
  const span = goldtrace.startSpan({ kind: 'llm', input: 'Hi' });
  span.end({ output: 'Hel', error: 'Cut off' });
  span.end({ output: 'Later' });

  expect(await onlySpan()).toMatchObject({ output: 'Hel', status: { code: 2, message: 'Cut off' } });
});
