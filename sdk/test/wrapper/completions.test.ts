import OpenAI from 'openai';
import { expect, test, vi } from 'vitest';
import { sendJson } from '../support/loopback.ts';
import { ASK, completion, says, traced, type Script } from '../support/model.ts';

const WEATHER_CALL = { id: 'call-1', type: 'function' as const, function: { name: 'weather', arguments: '{"a":1}' } };
const WEATHER_PART = { type: 'tool_call', id: 'call-1', name: 'weather', arguments: '{"a":1}' };

test('a call becomes one OTLP span in the GenAI conventions', async () => {
  const usage = {
    prompt_tokens: 1000,
    completion_tokens: 100,
    prompt_tokens_details: { cached_tokens: 800, cache_write_tokens: 50 },
    completion_tokens_details: { reasoning_tokens: 60 },
  };
  const { goldtrace, openai, onlySpan } = await traced(completion({ content: 'Hello' }, 'stop', usage), {
    environment: 'test',
  });
  const options = { sessionId: 's', userId: 'u', tags: ['a'], metadata: { n: 2n ** 60n }, variables: { q: 'Hi' } };
  const promise = goldtrace
    .wrapOpenAI(openai, options)
    .chat.completions.create({ ...ASK, temperature: 0.5, seed: 0, stop: 'END' });
  const traceId = goldtrace.traceIdOf(promise);
  const result = await promise;
  const span = await onlySpan();

  expect(result._request_id).toBe('req-1');
  expect(goldtrace.traceIdOf(result)).toBe(traceId);
  expect(span).toMatchObject({ traceId, name: 'chat acme-2', kind: 3, status: { code: 0 } });
  expect(`${span.traceId} ${span.spanId} ${span.startTimeUnixNano}`).toMatch(/^[\da-f]{32} [\da-f]{16} \d{19}$/);
  expect(BigInt(span.endTimeUnixNano)).toBeGreaterThan(BigInt(span.startTimeUnixNano));
  expect(span.attributes).toEqual({
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'openai',
    'gen_ai.request.model': 'acme-2',
    'gen_ai.request.temperature': 0.5,
    'gen_ai.request.seed': 0,
    'gen_ai.request.stop_sequences': ['END'],
    'gen_ai.response.id': 'c1',
    'gen_ai.response.model': 'acme-2-0901',
    'gen_ai.response.finish_reasons': ['stop'],
    'gen_ai.input.messages': '[{"role":"user","parts":[{"type":"text","content":"Hi"}]}]',
    'gen_ai.output.messages': JSON.stringify(says('Hello', 'stop')),
    'gen_ai.usage.input_tokens': 1000,
    'gen_ai.usage.output_tokens': 100,
    'gen_ai.usage.cache_read.input_tokens': 800,
    'gen_ai.usage.cache_creation.input_tokens': 50,
    'gen_ai.usage.reasoning.output_tokens': 60,
    'deployment.environment.name': 'test',
    'session.id': 's',
    'user.id': 'u',
    'goldtrace.feature': 'summary',
    'goldtrace.prompt_version': 'v7',
    'goldtrace.tags': ['a'],
    'goldtrace.metadata': '{"n":1152921504606846976}',
    'goldtrace.variables': '{"q":"Hi"}',
  });
});

test('every kind of message keeps its place, and a refusal is no error', async () => {
  const { openai, onlySpan } = await traced(completion({ content: null, refusal: 'No.' }));
  const content: OpenAI.ChatCompletionContentPart[] = [
    { type: 'image_url', image_url: { url: 'https://example.com/a.png' } },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
    { type: 'input_audio', input_audio: { data: 'BBBB', format: 'wav' } },
  ];
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: 'developer', content: [{ type: 'text', text: 'Be brief.' }] },
    { role: 'user', content },
    { role: 'assistant', content: null, tool_calls: [WEATHER_CALL] },
    { role: 'tool', tool_call_id: 'call-1', content: 'Rain' },
  ];
  await openai.chat.completions.create({ ...ASK, messages });
  messages.push({ role: 'user', content: 'Too late' });
  const span = await onlySpan();

  expect(span.input).toEqual([
    { role: 'developer', parts: [{ type: 'text', content: 'Be brief.' }] },
    {
      role: 'user',
      parts: [
        { type: 'uri', modality: 'image', uri: 'https://example.com/a.png' },
        { type: 'blob', modality: 'image', mime_type: 'image/png', content: 'AAAA' },
        { type: 'blob', modality: 'audio', mime_type: 'audio/wav', content: 'BBBB' },
      ],
    },
    { role: 'assistant', parts: [WEATHER_PART] },
    { role: 'tool', parts: [{ type: 'tool_call_response', id: 'call-1', response: 'Rain' }] },
  ]);
  expect(span).toMatchObject({ status: { code: 0 }, output: [{ parts: [{ type: 'refusal', content: 'No.' }] }] });
});

test.each<[string, Script]>([
  [
    'insufficient_quota',
    (response) => sendJson(response, 429, { error: { code: 'insufficient_quota', message: 'Pay' } }),
  ],
  ['InternalServerError', (response) => sendJson(response, 500, {})],
  ['APIConnectionError', (response) => response.destroy()],
  ['APIConnectionTimeoutError', () => {}],
  ['SyntaxError', (response) => response.writeHead(200, { 'content-type': 'application/json' }).end('{"id')],
])('the failure %s reaches both the app and the trace', async (type, script) => {
  const { goldtrace, openai, onlySpan } = await traced(script);
  const error = (await openai.chat.completions
    .create(ASK, { timeout: 500 })
    .catch((thrown: unknown) => thrown)) as Error;
  const span = await onlySpan();

  expect(span).toMatchObject({ status: { code: 2, message: error.message }, attributes: { 'error.type': type } });
  expect(span.traceId).toBe(goldtrace.traceIdOf(error));
  expect(span.attributes).not.toHaveProperty(['gen_ai.usage.input_tokens']);
});

test.each([
  [{ error: { code: 502, message: 'Upstream failed' } }, '502'],
  [null, 'invalid_response'],
])('a 200 holding %j is returned as it is and traced as an error', async (body, type) => {
  const { openai, onlySpan } = await traced((response) => sendJson(response, 200, body));
  expect(await openai.chat.completions.create(ASK)).toEqual(body);
  expect(await onlySpan()).toMatchObject({ status: { code: 2 }, attributes: { 'error.type': type } });
});

test('an aborted call is cancelled, not failed', async () => {
  const controller = new AbortController();
  const { openai, onlySpan } = await traced(() => controller.abort());
  await expect(openai.chat.completions.create(ASK, { signal: controller.signal })).rejects.toThrow(
    OpenAI.APIUserAbortError,
  );
  expect(await onlySpan()).toMatchObject({ status: { code: 0 }, attributes: { 'goldtrace.cancelled': true } });
});

test("the client's own retries make one span", async () => {
  const busy: Script = (response) => sendJson(response, 503, {}, { 'retry-after-ms': '1' });
  const { openai, model, onlySpan } = await traced([busy, completion()]);
  await openai.chat.completions.create(ASK, { maxRetries: 1 });

  expect(model.requests).toEqual([ASK, ASK]);
  expect((await onlySpan()).status.code).toBe(0);
});

test('parse(), withResponse() and asResponse() work, and each is traced once', async () => {
  const { goldtrace, openai, spans } = await traced(completion({ content: '{"a":1}' }));
  const request = { ...ASK, response_format: { type: 'json_schema' as const, json_schema: { name: 'a' } } };
  const parsing = openai.chat.completions.parse(request);
  const parsed = await parsing;
  const { data, request_id: requestId } = await openai.chat.completions.create(ASK).withResponse();
  const rawParsed = await openai.chat.completions.parse(request).asResponse();
  const raw = await openai.chat.completions.create(ASK).asResponse();
  const stored = await spans();

  expect(parsed.choices[0]?.message.parsed).toEqual({ a: 1 });
  expect(goldtrace.traceIdOf(parsing)).toBe(goldtrace.traceIdOf(parsed));
  expect(requestId).toBe('req-1');
  expect([await rawParsed.json(), await raw.json()]).toEqual([data, data]);
  expect(stored.map(({ traceId }) => traceId)).toEqual(
    [parsed, data, rawParsed, raw].map((x) => goldtrace.traceIdOf(x)),
  );
  expect(stored.map(({ output }) => output)).toEqual(new Array(4).fill(says('{"a":1}', 'stop')));
});

test('a reply that parse() throws on keeps the tokens that it cost', async () => {
  const { openai, onlySpan } = await traced(completion({ content: '{"a' }, 'length'));
  await expect(openai.chat.completions.parse(ASK)).rejects.toThrow(/length limit/);
  expect(await onlySpan()).toMatchObject({
    output: says('{"a', 'length'),
    attributes: { 'gen_ai.usage.output_tokens': 2 },
  });
});

test('a call ends when its reply arrives, though the app awaits it later', async () => {
  const { openai, backend, onlySpan } = await traced(completion(), { flushIntervalMs: 0 });
  const promise = openai.chat.completions.create(ASK);
  await vi.waitFor(() => expect(backend.spans).toHaveLength(1));

  expect((await promise).choices[0]?.message.content).toBe('Hello');
  expect((await onlySpan()).output).toEqual(says('Hello', 'stop'));
});

test('the rounds of runTools() are spans of one trace', async () => {
  const { goldtrace, openai, spans } = await traced([
    completion({ tool_calls: [WEATHER_CALL] }, 'tool_calls'),
    completion(),
  ]);
  const weather = { name: 'weather', description: '', parameters: {}, function: () => 'Rain' };
  const runner = openai.chat.completions.runTools({ ...ASK, tools: [{ type: 'function', function: weather }] });
  const traceId = goldtrace.traceIdOf(runner);

  expect(goldtrace.traceIdOf(await runner.finalChatCompletion())).toBe(traceId);
  expect(await spans()).toMatchObject([
    { traceId, input: [{ role: 'user' }], output: [{ parts: [WEATHER_PART] }] },
    { traceId, input: [{ role: 'user' }, { role: 'assistant' }, { role: 'tool' }], output: says('Hello', 'stop') },
  ]);
});

test('an image that a proxy refuses is cut, and costs neither its span nor another', async () => {
  const { goldtrace, openai, backend } = await traced(completion());
  backend.intercept = ({ body }) => (body.length > 2 ** 20 ? { status: 413 } : undefined);
  const image = { type: 'image_url' as const, image_url: { url: `data:image/png;base64,${'A'.repeat(8e6)}` } };
  await openai.chat.completions.create({ ...ASK, messages: [{ role: 'user', content: [image] }] });
  await Promise.all(Array.from({ length: 20 }, () => openai.chat.completions.create(ASK)));

  expect(await goldtrace.flush()).toMatchObject({ ok: true, delivered: 21, errors: [{ code: 'too_large' }] });
  expect(backend.spans.find(({ input }) => JSON.stringify(input).includes('blob'))).toMatchObject({
    input: [{ parts: [{ type: 'blob', content: expect.stringContaining('A[cut: ') }] }],
    attributes: { 'gen_ai.usage.input_tokens': 7 },
  });
});

test.each([
  { status: 200, body: { partialSuccess: { rejectedSpans: '1', errorMessage: 'Bad span' } } },
  { status: 400, body: { message: 'Bad span' } },
])('the OTLP reply %j is a rejection', async (answer) => {
  const { goldtrace, openai, backend, errors } = await traced(completion());
  backend.intercept = () => answer;
  await openai.chat.completions.create(ASK);

  expect(await goldtrace.flush()).toMatchObject({ ok: false, delivered: 0, rejected: 1 });
  expect(errors[0]?.message).toContain('Bad span');
});
