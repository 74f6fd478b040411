import type OpenAI from 'openai';
import { expect, test } from 'vitest';
import { says, traced } from '../support/model.ts';
import { ASK, CALL, message, replies, response, textPart } from '../support/responses.ts';

const CALL_PART = { type: 'tool_call', id: 'call-1', name: 'f', arguments: '{"a":1}' };

test('a response becomes one span, with cached and reasoning tokens as parts of the totals', async () => {
  const { goldtrace, openai, onlySpan } = await traced(replies(response([message(textPart('Hello'))])));
  const result = await openai.responses.create({
    ...{ ...ASK, instructions: 'Be brief.', max_output_tokens: 200 },
    ...{ reasoning: { effort: 'low' }, previous_response_id: 'r0' },
  });

  expect([result.output_text, result._request_id]).toEqual(['Hello', 'req-1']);
  expect(await onlySpan()).toMatchObject({
    ...{ traceId: goldtrace.traceIdOf(result), name: 'chat acme-2', status: { code: 0 } },
    input: [{ role: 'user', parts: [{ type: 'text', content: 'Hi' }] }],
    output: says('Hello', 'stop'),
    attributes: {
      'goldtrace.prompt_version': 'v7',
      'gen_ai.system_instructions': '[{"type":"text","content":"Be brief."}]',
      'gen_ai.request.max_tokens': 200,
      'gen_ai.request.reasoning_effort': 'low',
      'gen_ai.request.previous_response_id': 'r0',
      'gen_ai.response.model': 'acme-2-0901',
      'gen_ai.usage.input_tokens': 1000,
      'gen_ai.usage.output_tokens': 100,
      'gen_ai.usage.cache_read.input_tokens': 800,
      'gen_ai.usage.cache_creation.input_tokens': 50,
      'gen_ai.usage.reasoning.output_tokens': 60,
    },
  });
});

test("the items of one turn become one message, and the model's own steps are kept beside its answer", async () => {
  const summary = [{ type: 'summary_text' as const, text: 'Hmm' }];
  const reasoning = { type: 'reasoning' as const, id: 'rs', summary, encrypted_content: 'opaque' };
  const search = { type: 'web_search_call', id: 'ws', action: { type: 'search', query: 'rain' } };
  const { openai, backend, onlySpan } = await traced(replies(response([reasoning, search, CALL])));
  const image = { type: 'input_image' as const, detail: 'auto' as const, image_url: 'data:image/png;base64,AAAA' };
  const input: OpenAI.Responses.ResponseInput = [
    { role: 'user', content: [{ type: 'input_text', text: 'Look' }, image] },
    ...[{ ...reasoning, summary: [] }, CALL, { ...CALL, call_id: 'call-2' }],
    { type: 'function_call_output', call_id: 'call-1', output: 'Rain' },
  ];
  await openai.responses.create({ ...ASK, input });
  const span = await onlySpan();

  expect(span.input).toEqual([
    {
      role: 'user',
      parts: [
        { type: 'text', content: 'Look' },
        { type: 'blob', modality: 'image', mime_type: 'image/png', content: 'AAAA' },
      ],
    },
    { role: 'assistant', parts: [CALL_PART, { ...CALL_PART, id: 'call-2' }] },
    { role: 'tool', parts: [{ type: 'tool_call_response', id: 'call-1', response: 'Rain' }] },
  ]);
  expect(span.output).toEqual([{ role: 'assistant', parts: [CALL_PART], finish_reason: 'tool_calls' }]);
  expect(span.attributes['openai.response.steps']).toBe(
    JSON.stringify([{ type: 'reasoning', content: 'Hmm' }, search]),
  );
  expect(backend.requests[0]?.body).not.toContain('opaque');
});

const incomplete = (reason: string) => response([], { status: 'incomplete', incomplete_details: { reason } });

test.each([
  [
    'a refusal',
    response([message({ type: 'refusal', refusal: 'No.' })]),
    [{ type: 'refusal', content: 'No.' }],
    'stop',
  ],
  ['reasoning that used up the cap', incomplete('max_output_tokens'), [], 'length'],
  ['a reason that is new', incomplete('steered'), [], 'steered'],
])('%s is an outcome of its own, and no error', async (_name, body, parts, reason) => {
  const { openai, onlySpan } = await traced(replies(body));
  await openai.responses.create(ASK);

  expect(await onlySpan()).toMatchObject({
    ...{ status: { code: 0 }, output: [{ parts, finish_reason: reason }] },
    attributes: { 'gen_ai.response.finish_reasons': [reason], 'gen_ai.usage.output_tokens': 100 },
  });
});

test.each([
  [response([], { status: 'failed', error: { code: 'server_error', message: 'Broke' } }), 'server_error'],
  [{ error: { code: 502, message: 'Upstream failed' } }, '502'],
  [{ welcome: true }, 'invalid_response'],
])('a 200 holding %j is returned, and traced as an error', async (body, type) => {
  const { openai, onlySpan } = await traced(replies(body));
  expect(await openai.responses.create(ASK)).toMatchObject(body);
  expect(await onlySpan()).toMatchObject({
    status: { code: 2 },
    output: undefined,
    attributes: { 'error.type': type },
  });
});

test('a background response is traced as queued, with unknown usage, and polling it adds no call', async () => {
  const { openai, onlySpan } = await traced(replies(response([], { status: 'queued', usage: null })));
  await openai.responses.retrieve((await openai.responses.create({ ...ASK, background: true })).id);
  const span = await onlySpan();

  expect(span).toMatchObject({ status: { code: 0 }, attributes: { 'openai.response.status': 'queued' } });
  expect(span.attributes).not.toHaveProperty(['gen_ai.usage.input_tokens']);
});

test('parse(), withResponse(), asResponse() and withOptions() work, and each is traced once', async () => {
  const { goldtrace, openai, spans } = await traced(replies(response([message(textPart('{"a":1}'))])));
  const format = { type: 'json_schema' as const, name: 'a', schema: {} };
  const parsed = await openai.responses.parse({ ...ASK, text: { format } });
  const { data, request_id: requestId } = await openai.responses.create(ASK).withResponse();
  const copied = await openai.withOptions({ timeout: 5000 }).responses.create(ASK);
  const raw = await openai.responses.create(ASK).asResponse();

  expect([parsed.output_parsed, requestId, await raw.json()]).toMatchObject([{ a: 1 }, 'req-1', { id: 'r1' }]);
  expect(await spans()).toMatchObject(
    [parsed, data, copied, raw].map((x) => ({ traceId: goldtrace.traceIdOf(x), output: says('{"a":1}', 'stop') })),
  );
});
