import { afterEach, expect, test, vi } from 'vitest';
import { createProvider } from '../../server/src/engine/provider.ts';
import { admitAll, newAttempt } from '../support/attempt.ts';
import { failure, message, streamOf } from '../support/anthropic.ts';
import { listen } from '../support/listener.ts';

const KEY = 'sk-ant-own-0123456789';
const text = (text) => ({ type: 'text', text });
const OK = message([text('ok')]);

afterEach(() => void vi.unstubAllEnvs());

async function ask(script, fields, config) {
  const server = await listen(script);
  const provider = await createProvider({ kind: 'anthropic', baseUrl: server.url, apiKey: KEY, ...config }, admitAll);
  const attempt = newAttempt();
  const request = { model: 'claude-haiku-4-5', messages: [{ role: 'user', content: 'Hi' }], ...fields };
  const answer = await provider(request, attempt).catch((error) => ({ error }));
  return { ...answer, billed: attempt.calls, sent: server.requests };
}

test("a request in OpenAI's form is converted", async () => {
  const call = (id) => ({ id, type: 'function', function: { name: 'find', arguments: '{"order":9007199254740993}' } });
  const image = (url) => ({ type: 'image_url', image_url: { url } });
  const schema = {
    type: 'object',
    properties: { a: { type: 'string' } },
    required: ['a'],
    additionalProperties: false,
  };
  const { sent } = await ask(() => ({ body: OK }), {
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'developer', content: [text('Be kind.')] },
      {
        role: 'user',
        content: [text('Look.'), image('data:image/png;base64,AAAA'), image('https://example.com/a.png')],
      },
      { role: 'assistant', content: '', tool_calls: [call('a'), call('b')] },
      { role: 'tool', tool_call_id: 'a', content: 'Sent' },
      { role: 'tool', tool_call_id: 'b', content: 'Lost' },
      { role: 'assistant', tool_calls: [call('c')] },
    ],
    tools: [{ type: 'function', function: { name: 'find', description: 'Finds.', parameters: schema } }],
    tool_choice: 'required',
    parallel_tool_calls: false,
    response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } },
    reasoning_effort: 'low',
    max_completion_tokens: 50,
    stop: 'END',
    seed: 4,
    thinking: { type: 'adaptive' },
  });

  const use = (id) => ({ type: 'tool_use', id, name: 'find', input: { order: expect.any(Number) } });
  const result = (id, said) => ({ type: 'tool_result', tool_use_id: id, content: [text(said)] });
  expect(sent[0].body).toEqual({
    model: 'claude-haiku-4-5',
    system: [text('Be brief.'), text('Be kind.')],
    messages: [
      {
        role: 'user',
        content: [
          text('Look.'),
          { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
          { type: 'image', source: { type: 'url', url: 'https://example.com/a.png' } },
        ],
      },
      { role: 'assistant', content: [use('a'), use('b')] },
      { role: 'user', content: [result('a', 'Sent'), result('b', 'Lost')] },
      { role: 'assistant', content: [use('c')] },
    ],
    tools: [{ name: 'find', description: 'Finds.', input_schema: schema }],
    tool_choice: { type: 'any', disable_parallel_tool_use: true },
    output_config: { format: { type: 'json_schema', schema }, effort: 'low' },
    max_tokens: 50,
    stop_sequences: ['END'],
    thinking: { type: 'adaptive' },
  });
  expect(sent[0]).toMatchObject({ url: '/v1/messages', text: expect.stringContaining('{"order":9007199254740993}') });
});

test('a system message alone becomes the turn to answer', async () => {
  const { sent } = await ask(() => ({ body: OK }), { messages: [{ role: 'system', content: 'Sum up: x' }] });
  expect(sent[0].body).toEqual({
    model: 'claude-haiku-4-5',
    messages: [{ role: 'user', content: [text('Sum up: x')] }],
    max_tokens: 16_000,
  });
});

test('a temperature goes under the version of the API that still has it', async () => {
  const versionFor = async (fields) => (await ask(() => ({ body: OK }), fields)).sent[0].headers['anthropic-version'];
  expect(await versionFor({ temperature: 0 })).toBe('2023-06-01');
  expect(await versionFor({})).toMatch(/^202[6-9]-\d\d-\d\d$/);
});

test.for([
  { fields: { response_format: { type: 'json_object' } }, names: 'response_format' },
  { fields: { messages: [{ role: 'user', content: [{ type: 'input_audio' }] }] }, names: 'messages[0].content[0]' },
])('what Anthropic lacks is refused by name: $names', async ({ fields, names }) => {
  expect(await ask(() => ({ body: OK }), fields)).toMatchObject({
    error: { reason: 'provider_refused', message: expect.stringContaining(names) },
    sent: [],
  });
});

test.for([
  { reply: message([{ type: 'thinking', thinking: 'Hm.' }, text('Two '), text('parts 🙂')]), output: 'Two parts 🙂' },
  { reply: message([text('Half')], 'max_tokens'), output: 'Half', fault: expect.stringContaining('cut off') },
  { reply: message([text('No')], 'refusal'), output: 'No', fault: expect.stringContaining('refused') },
  {
    reply: message([{ type: 'tool_use', id: 'a', name: 'find', input: { order: 12 } }], 'tool_use'),
    output: JSON.stringify([{ id: 'a', type: 'function', function: { name: 'find', arguments: '{"order":12}' } }]),
  },
])('an answer is read alike whole and streamed: $output', async ({ reply, output, fault }) => {
  // 100 fresh tokens at $1 a million, 1,000 read from the cache at $0.10, 200 written at $1.25, and 20 out at $5.
  const billed = [{ inputTokens: 1300, outputTokens: 20, costUsd: expect.closeTo(550 / 1e6, 12) }];
  expect(await ask(() => ({ body: reply }))).toMatchObject({ output, fault, billed, timeToFirstTokenMs: null });
  expect(await ask(() => streamOf(reply), { stream: true })).toMatchObject({
    output,
    fault,
    billed,
    timeToFirstTokenMs: expect.any(Number),
  });
});

test.for([
  { fault: 'overloaded', first: failure(529, 'overloaded_error'), bills: 1 },
  { fault: 'rate limited', first: failure(429, 'rate_limit_error'), bills: 1 },
  { fault: 'cut', first: streamOf(OK, (events) => events.slice(0, -2)), bills: 2 },
  {
    fault: 'ended by an error',
    first: streamOf(OK, (events) => [events[0], failure(529, 'overloaded_error').body]),
    bills: 2,
  },
])('a call that is $fault is retried', async ({ first, bills }) => {
  const { output, sent, billed } = await ask(({ count }) => (count === 1 ? first : streamOf(OK)), { stream: true });
  expect([output, sent.length, billed.length]).toEqual(['ok', 2, bills]);
});

test("an outage is tried four times, with none of the client's own retries", async () => {
  const { error, sent } = await ask(() => failure(500, 'api_error'));
  expect([error.reason, sent.length]).toEqual(['provider_unavailable', 4]);
});

test.for([
  failure(402, 'billing_error'),
  failure(400, 'invalid_request_error', { message: 'Your credit balance is too low to access the Anthropic API.' }),
  failure(400, 'invalid_request_error', { message: 'You have reached your specified workspace API usage limits.' }),
  failure(429, 'rate_limit_error', { details: { error_code: 'enforced_spend_limit_reached' } }),
])('a billing error halts: %j', async (reply) => {
  const { error, sent } = await ask(() => reply);
  expect([error.reason, error.halts, sent.length]).toEqual(['billing', true, 1]);
});

test('a refused schema is named as the judge knows it, and a refused key is not quoted', async () => {
  const refuse = async (status, message) =>
    (await ask(() => failure(status, 'invalid_request_error', { message }))).error;
  expect((await refuse(400, 'output_config.format: not supported')).message).toContain('response_format');
  expect(await refuse(401, `Bad ${KEY}`)).toMatchObject({
    halts: true,
    message: expect.stringContaining('Bad [secret]'),
  });
});

test.for(['anthropic', 'openai'])('nothing of the environment reaches a server of the kind %s', async (kind) => {
  for (const name of ['API_KEY', 'AUTH_TOKEN', 'ORG_ID', 'PROJECT_ID', 'WORKSPACE_ID', 'CUSTOM_HEADERS'])
    for (const maker of ['ANTHROPIC', 'OPENAI']) vi.stubEnv(`${maker}_${name}`, 'x-gateway: from-environment');
  for (const apiKey of [KEY, undefined]) {
    const { sent } = await ask(() => ({ status: 400 }), {}, { kind, apiKey });
    expect(sent[0].headers.authorization).toBe(apiKey && `Bearer ${KEY}`);
    expect(JSON.stringify(sent)).not.toContain('from-environment');
  }
});
