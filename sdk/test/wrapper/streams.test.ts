import { text } from 'node:stream/consumers';
import OpenAI from 'openai';
import { Stream } from 'openai/streaming';
import { expect, test, vi } from 'vitest';
import { ASK, chunk, HELLO, readText, says, STALL, stream, traced, USAGE, words } from '../support/model.ts';

const STREAM = { ...ASK, stream: true as const };
const STALLED = stream(...words('one ', 'two'), STALL);
const TOKENS = { 'gen_ai.usage.input_tokens': 7, 'gen_ai.usage.output_tokens': 2 };
const WHOLE = { status: { code: 0 }, output: says('Hello', 'stop'), attributes: TOKENS };
const CANCELLED = {
  status: { code: 0 },
  output: [{ parts: [{ type: 'text', content: 'one two' }] }],
  attributes: { 'goldtrace.cancelled': true, 'gen_ai.response.time_to_first_chunk': expect.any(Number) },
};
const isTwo = ({ choices }: OpenAI.ChatCompletionChunk) => choices[0]?.delta.content === 'two';

test('a stream takes its usage from a last chunk without choices, which the app never sees', async () => {
  const script = stream(...words(), 150, chunk({ content: 'Hel' }), 150, chunk({ content: 'lo' }, 'stop'));
  const { goldtrace, openai, onlySpan } = await traced(script);
  const chunks = await openai.chat.completions.create(Object.freeze({ ...STREAM }));

  expect(chunks).toBeInstanceOf(Stream);
  expect(await readText(chunks)).toBe('Hello');
  const span = await onlySpan();
  const firstSeconds = span.attributes['gen_ai.response.time_to_first_chunk'] as number;
  expect(span).toMatchObject({ ...WHOLE, traceId: goldtrace.traceIdOf(chunks) });
  expect(span.attributes).not.toHaveProperty(['goldtrace.cancelled']);
  expect(firstSeconds).toBeGreaterThan(0.14);
  expect(firstSeconds).toBeLessThan(span.durationMs / 1000);
});

test('an app that asks for usage gets the chunk', async () => {
  const { openai, onlySpan } = await traced(HELLO);
  const seen = [];
  for await (const item of await openai.chat.completions.create({
    ...STREAM,
    stream_options: { include_usage: true },
  })) {
    seen.push(item);
  }
  expect(seen.at(-1)).toMatchObject({ choices: [], usage: USAGE });
  expect(await onlySpan()).toMatchObject(WHOLE);
});

test('with streamUsage off the request is unchanged and the counts are unknown, not 0', async () => {
  const { goldtrace, openai, model, onlySpan } = await traced(HELLO);
  await readText(await goldtrace.wrapOpenAI(openai, { streamUsage: false }).chat.completions.create(STREAM));

  expect(model.requests).toEqual([STREAM]);
  expect(Object.keys((await onlySpan()).attributes).filter((key) => key.includes('usage'))).toEqual([]);
});

test("Azure's empty first chunk is passed on, and Gemini's running usage is not summed", async () => {
  const running = (content: string, tokens: number) => ({
    ...chunk({ content }),
    usage: { completion_tokens: tokens },
  });
  const script = stream({ id: '', model: '', choices: [] }, running('a', 1), running('b', 2), chunk({}, 'stop'));
  const { openai, onlySpan } = await traced((response) => script(response, ASK));
  const seen = [];
  for await (const item of await openai.chat.completions.create(STREAM)) seen.push(item);

  expect(seen).toHaveLength(4);
  expect((await onlySpan()).attributes).toMatchObject({
    'gen_ai.response.model': 'acme-2-0901',
    'gen_ai.usage.output_tokens': 2,
  });
});

test('interleaved choices, tool calls and refusals are joined', async () => {
  const piece = (index: number | undefined, id: string | undefined, call: object) =>
    chunk({ tool_calls: [{ index, id, function: call }] });
  const { openai, onlySpan } = await traced(
    stream(
      chunk({ refusal: 'N' }, null, 1),
      piece(0, 'a', { name: 'f', arguments: '{' }),
      piece(1, 'b', { name: 'g', arguments: '[]' }),
      piece(0, undefined, { arguments: '}' }),
      piece(undefined, 'c', { name: 'h', arguments: '1' }),
      piece(undefined, 'd', { name: 'h', arguments: '2' }),
      chunk({ refusal: 'o.' }, 'stop', 1),
      chunk({}, 'tool_calls'),
    ),
  );
  await readText(await openai.chat.completions.create(STREAM));

  const call = (id: string, name: string, json: string) => ({ type: 'tool_call', id, name, arguments: json });
  expect((await onlySpan()).output).toMatchObject([
    { parts: [call('a', 'f', '{}'), call('b', 'g', '[]'), call('c', 'h', '1'), call('d', 'h', '2')] },
    { parts: [{ type: 'refusal', content: 'No.' }] },
  ]);
});

test.each(['break', 'signal', 'controller'])(
  'a stream stopped by %s is cancelled with its partial text',
  async (how) => {
    const { openai, model, onlySpan } = await traced(STALLED);
    const controller = new AbortController();
    const chunks = await openai.chat.completions.create(STREAM, { signal: controller.signal });
    for await (const item of chunks) {
      if (!isTwo(item)) continue;
      if (how === 'break') break;
      // After a moment, so that the abort meets a pending read.
      setTimeout(() => (how === 'signal' ? controller : chunks.controller).abort(), 10);
    }

    expect(await onlySpan()).toMatchObject(CANCELLED);
    await vi.waitFor(() => expect(model.hangUps).toBe(1));
  },
);

test('a stream that is aborted and never read is cancelled', async () => {
  const { openai, onlySpan } = await traced(STALLED);
  (await openai.chat.completions.create(STREAM)).controller.abort();
  expect((await onlySpan()).attributes['goldtrace.cancelled']).toBe(true);
});

test('leaving after the finish reason is not a cancellation', async () => {
  const { openai, onlySpan } = await traced(HELLO);
  for await (const item of await openai.chat.completions.create(STREAM)) if (item.choices[0]?.finish_reason) break;
  const span = await onlySpan();

  expect(span.output).toEqual(WHOLE.output);
  expect(span.attributes).not.toHaveProperty(['goldtrace.cancelled']);
});

test('an error event is an error, though openai aborts the request on its way out', async () => {
  const { openai, onlySpan } = await traced(
    stream(...words('Hel'), { error: { code: 'overloaded', message: 'Busy' } }),
  );
  await expect(readText(await openai.chat.completions.create(STREAM))).rejects.toThrow(OpenAI.APIError);
  const span = await onlySpan();

  expect(span).toMatchObject({ status: { code: 2, message: 'Busy' }, attributes: { 'error.type': 'overloaded' } });
  expect(span.output).toEqual(says('Hel'));
  expect(span.attributes).not.toHaveProperty(['goldtrace.cancelled']);
});

test('a stream that ends quietly with no finish reason is an error', async () => {
  const { openai, onlySpan } = await traced(stream(...words('Hel')));
  expect(await readText(await openai.chat.completions.create(STREAM))).toBe('Hel');
  expect(await onlySpan()).toMatchObject({ status: { code: 2 }, attributes: { 'error.type': 'incomplete_stream' } });
});

test("a second loop gets openai's error and leaves the trace alone", async () => {
  const { openai, onlySpan } = await traced(HELLO);
  const chunks = await openai.chat.completions.create(STREAM);
  for await (const item of chunks) {
    if (item.choices[0]?.delta.role) await expect(readText(chunks)).rejects.toThrow(/consumed/);
  }
  expect(await onlySpan()).toMatchObject(WHOLE);
});

test('tee(), toReadableStream() and withResponse() work, and each is traced once', async () => {
  const { openai, spans } = await traced(HELLO);
  const create = () => openai.chat.completions.create(STREAM);
  const halves = await Promise.all((await create()).tee().map(readText));
  const lines = await text((await create()).toReadableStream());
  const whole = await readText((await create().withResponse()).data);

  expect([...halves, whole]).toEqual(['Hello', 'Hello', 'Hello']);
  expect(lines.trim().split('\n')).toHaveLength(4);
  expect(await spans()).toMatchObject([WHOLE, WHOLE, WHOLE]);
});

test('the stream() helper names its trace at once, and is traced once', async () => {
  const { goldtrace, openai, onlySpan } = await traced(HELLO);
  const helper = openai.chat.completions.stream(ASK);
  const traceId = goldtrace.traceIdOf(helper);

  expect(await readText(helper)).toBe('Hello');
  expect(goldtrace.traceIdOf(await helper.finalChatCompletion())).toBe(traceId);
  expect(await onlySpan()).toMatchObject({ ...WHOLE, traceId });
});

test('leaving the stream() helper early is a cancellation', async () => {
  const { openai, onlySpan } = await traced(STALLED);
  for await (const item of openai.chat.completions.stream(ASK)) if (isTwo(item)) break;
  expect(await onlySpan()).toMatchObject(CANCELLED);
});

test('a streamed runTools() is traced once a round', async () => {
  const call = { index: 0, id: 'a', type: 'function', function: { name: 'f', arguments: '{}' } };
  const { openai, spans } = await traced([
    stream(chunk({ role: 'assistant', tool_calls: [call] }, 'tool_calls')),
    HELLO,
  ]);
  const tool = { name: 'f', description: '', parameters: {}, function: () => 'Rain' };
  const runner = openai.chat.completions.runTools({ ...STREAM, tools: [{ type: 'function', function: tool }] });

  expect(await runner.finalContent()).toBe('Hello');
  expect(await spans()).toMatchObject([{ attributes: TOKENS }, WHOLE]);
});

test('asResponse() gives the events that an unwrapped client would, and is traced', async () => {
  const { openai, bare, onlySpan } = await traced(HELLO);
  const response = await openai.chat.completions.create(STREAM).asResponse();
  const plain = await bare.chat.completions.create(STREAM).asResponse();

  expect([response.url, response.headers.get('content-type')]).toEqual([plain.url, 'text/event-stream']);
  expect(await response.text()).toBe(await plain.text());
  expect(await onlySpan()).toMatchObject(WHOLE);
});

test('cancelling the body from asResponse() stops the model', async () => {
  const { openai, model, onlySpan } = await traced(STALLED);
  const { body } = await openai.chat.completions.create(STREAM).asResponse();
  for await (const bytes of body ?? []) if (Buffer.from(bytes).includes('two')) break;

  expect(await onlySpan()).toMatchObject(CANCELLED);
  await vi.waitFor(() => expect(model.hangUps).toBe(1));
});

test('the stream can still be awaited after asResponse() has given its headers', async () => {
  const { openai, onlySpan } = await traced(HELLO);
  const promise = openai.chat.completions.create(STREAM);

  expect((await promise.asResponse()).status).toBe(200);
  expect(await readText(await promise)).toBe('Hello');
  expect(await onlySpan()).toMatchObject(WHOLE);
});
