import { expect, test, vi } from 'vitest';
import { says, STALL, stream, traced } from '../support/model.ts';
import { ASK, CALL, CREATED, message, response, textEvents, textPart } from '../support/responses.ts';

const STREAM = { ...ASK, stream: true as const };
const COMPLETED = { type: 'response.completed', response: response([message(textPart('Hello'))]) };
const HELLO = stream(...textEvents('Hel', 'lo'), COMPLETED);
const WHOLE = { status: { code: 0 }, output: says('Hello', 'stop'), attributes: { 'gen_ai.usage.output_tokens': 100 } };

async function readDeltas(events: AsyncIterable<{ type: string; delta?: unknown }>, last?: string): Promise<string> {
  let text = '';
  for await (const { delta = '' } of events) {
    text += delta;
    if (delta === last) break;
  }
  return text;
}

test('a stream is timed from its first text, and its request is left alone', async () => {
  const [delta = {}] = textEvents('Hello').slice(-1);
  const { goldtrace, openai, model, onlySpan } = await traced(stream(...textEvents(), 150, delta, 150, COMPLETED));
  const events = await openai.responses.create(STREAM);

  expect(await readDeltas(events)).toBe('Hello');
  const span = await onlySpan();
  const firstMs = Number(span.attributes['gen_ai.response.time_to_first_chunk']) * 1000;
  expect(span).toMatchObject({ ...WHOLE, traceId: goldtrace.traceIdOf(events) });
  expect(firstMs).toBeGreaterThan(140);
  expect(firstMs).toBeLessThan(span.durationMs);
  expect(model.requests).toEqual([STREAM]);
});

test('stream(), tee() and asResponse() work, and each is traced once', async () => {
  const { goldtrace, openai, spans } = await traced(HELLO);
  const helper = openai.responses.stream(ASK);
  const traceId = goldtrace.traceIdOf(helper);

  expect(await readDeltas(helper)).toBe('Hello');
  expect(goldtrace.traceIdOf(await helper.finalResponse())).toBe(traceId);
  const halves = (await openai.responses.create(STREAM)).tee();
  expect(await Promise.all(halves.map((half) => readDeltas(half)))).toEqual(['Hello', 'Hello']);
  expect(await (await openai.responses.create(STREAM).asResponse()).text()).toContain('response.completed');
  expect(await spans()).toMatchObject([{ ...WHOLE, traceId }, WHOLE, WHOLE]);
});

test.each(['break', 'signal', 'helper'])('a stream stopped by %s is cancelled with its partial text', async (how) => {
  const { openai, model, onlySpan } = await traced(stream(...textEvents('one ', 'two'), STALL));
  const controller = new AbortController();
  const options = { signal: controller.signal };
  const events = how === 'helper' ? openai.responses.stream(ASK) : await openai.responses.create(STREAM, options);
  for await (const event of events) {
    if (!('delta' in event && event.delta === 'two')) continue;
    if (how !== 'signal') break;
    setTimeout(() => controller.abort(), 10);
  }

  expect(await onlySpan()).toMatchObject({
    ...{ status: { code: 0 }, output: [{ parts: [{ type: 'text', content: 'one two' }] }] },
    attributes: { 'goldtrace.cancelled': true, 'gen_ai.response.time_to_first_chunk': expect.any(Number) },
  });
  await vi.waitFor(() => expect(model.hangUps).toBe(1));
});

test('a refusal and a tool call that are cut short keep what had arrived', async () => {
  const { openai, onlySpan } = await traced(
    stream(
      CREATED,
      { type: 'response.output_item.added', output_index: 0, item: message() },
      { type: 'response.refusal.delta', output_index: 0, content_index: 0, delta: 'No' },
      { type: 'response.output_item.added', output_index: 1, item: { ...CALL, arguments: '' } },
      { type: 'response.function_call_arguments.delta', output_index: 1, delta: '{"a' },
      STALL,
    ),
  );
  await readDeltas(await openai.responses.create(STREAM), '{"a');

  expect((await onlySpan()).output).toMatchObject([
    {
      parts: [
        { type: 'refusal', content: 'No' },
        { type: 'tool_call', name: 'f', arguments: '{"a' },
      ],
    },
  ]);
});

const error = { code: 'server_error', message: 'Broke' };

test.each([
  ['response.failed', [{ type: 'response.failed', response: response([], { status: 'failed', error }) }], error.code],
  ['an error event', [{ type: 'error', ...error }], error.code],
  ['no last event', [], 'incomplete_stream'],
])('a stream that ends in %s throws nothing, and is an error with its text', async (_name, ending, type) => {
  const { openai, onlySpan } = await traced(stream(...textEvents('Hel'), ...ending));
  expect(await readDeltas(await openai.responses.create(STREAM))).toBe('Hel');

  expect(await onlySpan()).toMatchObject({
    ...{ status: { code: 2 }, attributes: { 'error.type': type } },
    output: [{ parts: [{ content: 'Hel' }] }],
  });
});

test('response.incomplete is an answer that hit the cap, with its usage', async () => {
  const details = { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } };
  const last = { type: 'response.incomplete', response: response([message(textPart('Hel'))], details) };
  const { openai, onlySpan } = await traced(stream(...textEvents('Hel'), last));
  await openai.responses.stream(ASK).done();

  expect(await onlySpan()).toMatchObject({ ...WHOLE, output: says('Hel', 'length') });
});
