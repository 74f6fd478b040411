import OpenAI from 'openai';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ASK, completion, HELLO, readText, says, traced } from '../support/model.ts';
import { inLibrarySpan, LLM, startAppTelemetry } from '../support/telemetry.ts';

test("a call inherits its scope's options, and the client's own win", async () => {
  const { goldtrace, openai, spans } = await traced(completion());
  await goldtrace.scope({ feature: 'other', userId: 'u', variables: { q: 'Hi' } }, () =>
    Promise.all([openai.chat.completions.create(ASK), openai.chat.completions.parse(ASK)]),
  );
  const attributes = { 'goldtrace.feature': 'summary', 'user.id': 'u', 'goldtrace.variables': '{"q":"Hi"}' };
  const stored = await spans();

  expect(stored).toMatchObject([{ attributes }, { attributes }]);
  expect(stored[0]?.traceId).not.toBe(stored[1]?.traceId);
});

test("a span that returns a call keeps the promise's helpers, and lasts as long as the stream", async () => {
  const { goldtrace, openai, backend, parents } = await traced(HELLO);
  const answer = goldtrace.wrap(() => openai.chat.completions.create({ ...ASK, stream: true }), { name: 'answer' });
  const { data } = await answer().withResponse();

  expect(await goldtrace.flush()).toMatchObject({ running: 2 });
  expect(await readText(data)).toBe('Hello');
  expect(await parents()).toEqual({ answer: undefined, 'chat acme-2': 'answer' });
  expect(backend.spans.map(({ output }) => output)).toEqual([says('Hello', 'stop'), undefined]);
});

test('a span that returns a stream helper ends with it, though the app never iterates', async () => {
  const { goldtrace, openai, parents } = await traced(HELLO);
  expect(await goldtrace.span('answer', () => openai.chat.completions.stream(ASK)).finalContent()).toBe('Hello');
  expect(await parents()).toEqual({ answer: undefined, 'chat acme-2': 'answer' });
});

test('a traced tool joins the trace of runTools()', async () => {
  const call = { id: 'a', type: 'function', function: { name: 'weather', arguments: 'Oslo' } };
  const { goldtrace, openai, spans } = await traced([completion({ tool_calls: [call] }, 'tool_calls'), completion()]);
  const lookUp = goldtrace.wrap((_city: string) => 'Rain', { name: 'weather', kind: 'tool' });
  const weather = { name: 'weather', description: '', parameters: {}, function: (city: string) => lookUp(city) };
  const runner = openai.chat.completions.runTools({ ...ASK, tools: [{ type: 'function', function: weather }] });
  await runner.done();
  const traceId = goldtrace.traceIdOf(runner);

  expect(await spans()).toMatchObject([{ traceId }, { traceId, input: 'Oslo', output: 'Rain' }, { traceId }]);
});

test('a call that an instrumentation of openai also sees is sent once', async () => {
  const { goldtrace, openai, bare, spans } = await traced(completion());
  const exporter = startAppTelemetry({ spanProcessors: [goldtrace.spanProcessor()] });
  const { prototype } = OpenAI.Chat.Completions;
  const { create } = prototype;
  const patch = vi.spyOn(prototype, 'create').mockImplementation(function (...args) {
    let result;
    void inLibrarySpan('instrumented', LLM, () => (result = create.apply(this, args)));
    return result;
  });
  onTestFinished(() => patch.mockRestore());
  await openai.chat.completions.create(ASK);
  await bare.chat.completions.create(ASK);
  await vi.waitFor(() => expect(exporter.getFinishedSpans()).toHaveLength(2));

  expect((await spans()).map(({ name }) => name).sort()).toEqual(['chat acme-2', 'instrumented']);
});
