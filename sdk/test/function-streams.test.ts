import { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { connect } from './support/backend.ts';

const failure = new Error('Broke');

async function* pieces(fails = false, onClose = () => {}) {
  try {
    await sleep(30);
    yield* ['one ', 'two ', 'three'];
    await sleep(5);
    if (fails) throw failure;
  } finally {
    onClose();
  }
}

const SOURCES = Object.entries({
  'an async generator': pieces,
  'a promise of one': async (...args) => pieces(...args),
  'an async iterable': (...args) => ({ [Symbol.asyncIterator]: () => pieces(...args) }),
  'a web stream': (...args) => ReadableStream.from(pieces(...args)),
  'a Node stream': (...args) => Readable.from(pieces(...args)),
} as Record<string, (...args: Parameters<typeof pieces>) => AsyncIterable<string> | Promise<AsyncIterable<string>>>);

test.each(SOURCES)('%s is traced to its end, with its text and the time to its first piece', async (_name, source) => {
  const { goldtrace, onlySpan } = await connect();
  const stream = await goldtrace.wrap(source, { kind: 'llm' })();

  expect(await text(stream)).toBe('one two three');
  const span = await onlySpan();
  expect(span).toMatchObject({ traceId: goldtrace.traceIdOf(stream), output: 'one two three', status: { code: 0 } });
  expect(span.attributes['gen_ai.response.time_to_first_chunk']).toBeGreaterThan(0.02);
  expect(span.attributes).not.toHaveProperty(['goldtrace.cancelled']);
});

test.each(SOURCES)('break closes %s, and cancels its span with the text so far', async (_name, source) => {
  const { goldtrace, onlySpan } = await connect();
  let isClosed = false;
  for await (const piece of await goldtrace.span('step', () => source(false, () => (isClosed = true)))) {
    if (piece === 'two ') break;
  }

  expect(await onlySpan()).toMatchObject({ output: 'one two ', attributes: { 'goldtrace.cancelled': true } });
  await expect.poll(() => isClosed).toBe(true);
});

test.each(SOURCES)('a failure in %s reaches the app and the span', async (_name, source) => {
  const { goldtrace, onlySpan } = await connect();
  await expect(text(await goldtrace.span('step', () => source(true)))).rejects.toBe(failure);
  expect(await onlySpan()).toMatchObject({ output: 'one two three', status: { code: 2, message: 'Broke' } });
});

test.each([false, true])('a Node stream that is piped ends its span (failing: %s)', async (fails) => {
  const { goldtrace, onlySpan } = await connect();
  const sink = new Writable({ write: (_chunk, _encoding, done) => done() });
  await pipeline(
    goldtrace.span('step', () => Readable.from(pieces(fails))),
    sink,
  ).catch(() => {});

  expect((await onlySpan()).status.code).toBe(fails ? 2 : 0);
});

test("a generator's body runs in its own span, and its reader does not", async () => {
  const { goldtrace, parents } = await connect();
  const agent = goldtrace.wrap(async function* agent() {
    yield 'a';
    await sleep(1);
    yield goldtrace.span('tool', () => 'b');
  });
  for await (const piece of agent()) goldtrace.span(`reader ${piece}`, () => {});

  expect(await parents()).toEqual({ agent: undefined, tool: 'agent', 'reader a': undefined, 'reader b': undefined });
});

test('a plain generator stays synchronous, takes values, and has its result as the output', async () => {
  const { goldtrace, onlySpan } = await connect();
  const steps = goldtrace.span('steps', function* () {
    return { got: (yield { delta: 'not kept' }) as unknown };
  });

  expect([steps.next().done, steps.next(5)]).toEqual([false, { done: true, value: { got: 5 } }]);
  expect((await onlySpan()).output).toEqual({ got: 5 });
});

test('only the start of a very long stream is kept', async () => {
  const { goldtrace, onlySpan } = await connect();
  const long = goldtrace.span('long', function* () {
    for (let i = 0; i < 5; i++) yield 'x'.repeat(1_000_000);
  });

  expect([...long]).toHaveLength(5);
  expect(String((await onlySpan()).output).slice(3_999_999)).toBe('x[cut: 1000000 more characters]');
});
