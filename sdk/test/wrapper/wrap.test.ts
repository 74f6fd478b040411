import OpenAI from 'openai';
import { VERSION } from 'openai/version';
import { expect, test } from 'vitest';
import { ASK, completion, says, traced } from '../support/model.ts';

test('the lane runs on the major version of openai that it names', () => {
  expect(VERSION.split('.')[0]).toBe(process.env.TEST_OPENAI_MAJOR ?? '6');
});

test('one client can be wrapped twice, and stays untraced itself', async () => {
  const { goldtrace, bare, openai, spans } = await traced(completion());
  await openai.chat.completions.create(ASK);
  await goldtrace.wrapOpenAI(bare, { feature: 'search', provider: 'ollama' }).chat.completions.create(ASK);
  const untraced = await bare.chat.completions.parse(ASK);

  expect(await spans()).toMatchObject([
    { attributes: { 'goldtrace.feature': 'summary' } },
    { attributes: { 'goldtrace.feature': 'search', 'gen_ai.provider.name': 'ollama' } },
  ]);
  expect([untraced, undefined, 'text'].map((value) => goldtrace.traceIdOf(value))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('wrapping a wrapped client merges options, through withOptions() too', async () => {
  const { goldtrace, openai, onlySpan } = await traced(completion());
  const outer = goldtrace
    .wrapOpenAI(openai, { tags: ['a', 'b'], metadata: { x: 1, y: 1 } })
    .withOptions({ timeout: 4321 });
  const inner = goldtrace.wrapOpenAI(outer, {
    feature: undefined,
    promptVersion: 'v8',
    tags: ['b', 'c'],
    metadata: { y: 2 },
  });
  await inner.withOptions({ maxRetries: 1 }).chat.completions.parse(ASK);

  expect(inner.timeout).toBe(4321);
  expect((await onlySpan()).attributes).toMatchObject({
    'goldtrace.feature': 'summary',
    'goldtrace.prompt_version': 'v8',
    'goldtrace.tags': ['a', 'b', 'c'],
    'goldtrace.metadata': '{"x":1,"y":2}',
  });
});

test('the rest of the client works and is not traced', async () => {
  const { openai, spans } = await traced(completion());
  const replies = [openai.post('/any'), openai.models.retrieve('m'), openai.chat.completions.retrieve('c1')];

  expect(openai).toBeInstanceOf(OpenAI);
  expect(await Promise.all(replies)).toMatchObject([{ id: 'c1' }, { id: 'c1' }, { id: 'c1' }]);
  expect(await spans()).toEqual([]);
});

test('metadata that is not JSON costs only that attribute', async () => {
  const { goldtrace, openai, backend } = await traced(completion());
  const metadata: Record<string, unknown> = {};
  metadata.self = metadata;
  await goldtrace.wrapOpenAI(openai, { metadata }).chat.completions.create(ASK);

  expect(await goldtrace.flush()).toMatchObject({ delivered: 1, errors: [{ code: 'unserializable' }] });
  expect(backend.spans[0]?.attributes).not.toHaveProperty(['goldtrace.metadata']);
});

test('a request that tracing cannot read still reaches the model', async () => {
  const { goldtrace, openai, model } = await traced(completion());
  const request = { ...ASK, messages: [null] as unknown as typeof ASK.messages };
  await openai.chat.completions.create(request);

  expect(model.requests).toEqual([request]);
  expect(await goldtrace.flush()).toMatchObject({ delivered: 1, errors: [{ code: 'internal' }] });
});

test('a client that another library made return plain promises is traced', async () => {
  const { goldtrace, bare, onlySpan } = await traced(completion());
  const create = async (body: typeof ASK) => await bare.chat.completions.create(body);
  await goldtrace.wrapOpenAI({ chat: { completions: { create } } }).chat.completions.create(ASK);

  expect((await onlySpan()).output).toEqual(says('Hello', 'stop'));
});

test('calls work while Goldtrace is down', async () => {
  const { goldtrace, openai, backend, onlySpan } = await traced(completion());
  await backend.stop();

  expect((await openai.chat.completions.create(ASK)).choices[0]?.message.content).toBe('Hello');
  expect(await goldtrace.flush({ timeoutMs: 100 })).toMatchObject({ ok: false, pending: 1 });
  await backend.restart();
  expect((await onlySpan()).output).toEqual(says('Hello', 'stop'));
});
