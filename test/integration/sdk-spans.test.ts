import { Goldtrace } from '@goldtrace/sdk';
import OpenAI from 'openai';
import { expect } from 'vitest';
import { listen } from '../../sdk/test/support/loopback.ts';
import { ASK, completion, STALL, stream, words } from '../../sdk/test/support/model.ts';
import { message, replies, response, textPart } from '../../sdk/test/support/responses.ts';
import { inLibrarySpan, LLM, startAppTelemetry } from '../../sdk/test/support/telemetry.ts';
import { test } from '../support/fixtures.ts';

const model = 'gpt-4o-mini';
const ANSWER = replies(response([message(textPart('In a week.'))], { model }));
const EMBEDDING = replies({ data: [{ embedding: 'AAAAAA==' }], usage: { prompt_tokens: 50 } });

/** `scripts` has the model's reply for each path. */
async function connect(api, scripts, options?) {
  const provider = await listen(({ url }, body, reply) => scripts[url](reply, JSON.parse(body)));
  const goldtrace = new Goldtrace({ url: api.url, apiKey: (await api.withScope('ingest')).key, ...options });
  const openai = goldtrace.wrapOpenAI(new OpenAI({ baseURL: provider.url, apiKey: 'scripted' }));
  const read = async (traceId) => {
    expect(await goldtrace.flush({ timeoutMs: 60_000 })).toMatchObject({ ok: true, running: 0 });
    const trace = await api.get(`/api/traces/${traceId}`);
    const spans = await Promise.all(trace.spans.map(({ spanId }) => api.get(`/api/traces/${traceId}/spans/${spanId}`)));
    return { ...trace, spans };
  };
  return { goldtrace, openai, read };
}

test('a RAG request reads back as one tree, with its documents and the tokens of its two calls', async ({ api }) => {
  const { goldtrace, openai, read } = await connect(api, { '/responses': ANSWER, '/embeddings': EMBEDDING });
  const documents = [{ id: 'kb-7', content: 'Refunds take a week.', score: 0.9, metadata: { page: 2 } }];
  const search = goldtrace.wrap(
    async (input) => {
      await openai.embeddings.create({ model: 'text-embedding-3-small', input });
      goldtrace.currentSpan().set({ documents });
    },
    { name: 'search', kind: 'retrieval' },
  );
  const options = {
    kind: 'agent',
    feature: 'support',
    promptVersion: 'v3',
    userId: 'u1',
    input: { question: 'When?' },
  };
  const answering = goldtrace.span(options, async () => {
    await search('When?');
    goldtrace.span({ name: 'cache', kind: 'retrieval', retrievedIds: [12] }, () => {});
    return (await openai.responses.create({ model, instructions: 'Be brief.', input: 'When?' })).output_text;
  });
  await answering;
  const { spans, ...trace } = await read(goldtrace.traceIdOf(answering));

  expect(trace).toMatchObject({
    ...{ feature: 'support', promptVersion: 'v3', userId: 'u1', model, error: null },
    ...{ input: { question: 'When?' }, output: 'In a week.', retrievedIds: ['kb-7', '12'], llmCalls: 2 },
    ...{ inputTokens: 1050, outputTokens: 100, cachedInputTokens: 800, reasoningTokens: 60 },
  });
  const conversation = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'When?' },
  ];
  expect(spans).toMatchObject([
    { kind: 'agent', parentSpanId: null },
    { kind: 'retrieval', parentSpanId: spans[0].spanId, input: 'When?', documents },
    { kind: 'embedding', parentSpanId: spans[1].spanId, input: 'When?', output: null },
    { name: 'cache' },
    { kind: 'llm', parentSpanId: spans[0].spanId, input: conversation, output: 'In a week.' },
  ]);
  // Dollars a million tokens: 0.15 for input, 0.075 if cached, and 0.60 for output.
  expect(spans[4].costUsd).toBeCloseTo((200 * 0.15 + 800 * 0.075 + 100 * 0.6) / 1e6, 12);
});

test('text that looks like JSON stays text, and a thrown error keeps its exception', async ({ api }) => {
  const { goldtrace, read } = await connect(api, {});
  const running = goldtrace.span({ kind: 'llm', model, input: '{"a": 1}' }, async () => {
    throw new RangeError('Too long');
  });
  await expect(running).rejects.toThrow('Too long');

  expect(await read(goldtrace.traceIdOf(running))).toMatchObject({
    ...{ input: '{"a": 1}', error: 'Too long', inputTokens: null },
    spans: [{ events: [{ name: 'exception', attributes: { 'exception.type': 'RangeError' } }] }],
  });
});

test('a stream that is left early is cancelled with its partial text, and is no model error', async ({ api }) => {
  const { goldtrace, openai, read } = await connect(api, {
    '/chat/completions': stream(...words('one ', 'two'), STALL),
  });
  const chunks = await openai.chat.completions.create({ ...ASK, stream: true });
  for await (const { choices } of chunks) if (choices[0].delta.content === 'two') break;

  expect(await read(goldtrace.traceIdOf(chunks))).toMatchObject({
    ...{ cancelled: true, error: null, output: 'one two', timeToFirstTokenMs: expect.any(Number), outputTokens: null },
  });
});

test.for([8e6, 20e6])('an image of %i bytes keeps its usage and costs no other call', async (bytes, { api }) => {
  const { goldtrace, openai, read } = await connect(api, { '/chat/completions': completion() }, { onError() {} });
  const content = [{ type: 'image_url', image_url: { url: `data:image/png;base64,${'A'.repeat(bytes)}` } }];
  const large = await openai.chat.completions.create({ ...ASK, messages: [{ role: 'user', content }] });
  await Promise.all(Array.from({ length: 20 }, () => openai.chat.completions.create(ASK)));

  expect(await read(goldtrace.traceIdOf(large))).toMatchObject({ inputTokens: 7, output: 'Hello' });
  expect(await api.all('/api/traces')).toHaveLength(21);
});

test("a call that a library's span and a function span both surround counts once", async ({ api }) => {
  const { goldtrace, openai, read } = await connect(api, { '/chat/completions': completion() });
  startAppTelemetry({ spanProcessors: [goldtrace.spanProcessor()] });
  const calling = goldtrace.span({ kind: 'llm', usage: { inputTokens: 7 } }, () =>
    inLibrarySpan('library', { ...LLM, 'gen_ai.usage.input_tokens': 7 }, () =>
      inLibrarySpan('not sent', {}, () => openai.chat.completions.create(ASK)),
    ),
  );
  await calling;

  expect(await read(goldtrace.traceIdOf(calling))).toMatchObject({ spanCount: 3, llmCalls: 1, inputTokens: 7 });
});

test('with everything masked, the server still knows the shape, the tokens and the price', async ({ api }) => {
  const { goldtrace, openai, read } = await connect(api, { '/responses': ANSWER }, { mask: () => '*' });
  const traceId = goldtrace.traceIdOf(await openai.responses.create({ model, input: 'When?' }));
  goldtrace.feedbackOn(traceId).edited('In a week.', 'In a day.');

  expect(await read(traceId)).toMatchObject({
    ...{ input: [{ role: 'user', content: '*' }], output: '*', model, inputTokens: 1000, unpricedCalls: 0 },
    feedback: [{ kind: 'edited', changedCharRatio: 0.4, editedOutput: '*' }],
  });
});
