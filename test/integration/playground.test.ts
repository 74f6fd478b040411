import { Goldtrace } from '@goldtrace/sdk';
import OpenAI from 'openai';
import { expect } from 'vitest';
import { trace } from '../support/client.ts';
import { test } from '../support/fixtures.ts';
import { JUDGE_MODEL, verdict } from '../support/model.ts';
import { chat, request, span, spanId, traceIdOf } from '../support/otlp.ts';
import { setUp } from '../support/suite.ts';

const [system, user, assistant] = ['system', 'user', 'assistant'].map((role) => (content) => ({ role, content }));
const draft = (content, fields) => ({ model: 'gpt-4o-mini', messages: [system(content)], ...fields });
const open = (api, query) => api.get(`/api/playground/source?${new URLSearchParams(query)}`);
const send = (api, body) => api.send('POST', '/api/playground/trials', { prompt: draft('Hi'), input: 'Q', ...body });

/** What the model is sent when a source is run unedited. */
async function replay(api, model, { prompt: { name, version, messages, ...prompt }, input, variables }) {
  await api.post('/api/playground/trials', {
    prompt: { ...prompt, messages: messages.filter(({ content }) => content) },
    ...{ input, variables },
  });
  return model.calls.at(-1).body;
}

const CALL = { id: 'c1', type: 'function', function: { name: 'find_order', arguments: '{"id":7}' } };
const TOOL_TURNS = [
  user('Where is order 7?'),
  { role: 'assistant', content: null, tool_calls: [CALL] },
  { role: 'tool', tool_call_id: 'c1', content: 'Shipped' },
];

test('an unedited draft of a trace sends the same messages again', async ({ api, model }) => {
  await api.prompt('v1', '', { messages: [system('Be {{ tone }}.'), user('Ticket: {{ input }}')] });
  const asked = [system('Be kind.'), user('Ticket: No card')];
  const traces = {
    stored: { input: asked, variables: { tone: 'kind' } },
    'stored, with more turns': { input: [...asked, assistant('Which?'), user('Visa')], variables: { tone: 'kind' } },
    'changed since it was stored': { input: [system('Be brief.'), user('Hi')] },
    braces: { promptVersion: 'app', input: [system('Say {{x}}, {% y %}, {# z #} or {{{\n'), user('{{ input }}')] },
    tools: { promptVersion: 'app', input: [system('Use tools.'), ...TOOL_TURNS] },
    'no system prompt': { promptVersion: 'app', input: [user('One'), assistant('Two'), user('Three')] },
    templated: {
      promptVersion: 'app',
      input: [system('Summarise.'), user('Ticket: {My card never came}')],
      variables: { ticket: 'My card never came' },
    },
  };
  const sources = {};
  for (const [id, fields] of Object.entries(traces)) {
    await api.post('/api/traces', trace(id, fields));
    sources[id] = await open(api, { trace: id });
    expect((await replay(api, model, sources[id])).messages, id).toEqual(fields.input);
  }
  expect(sources.stored).toMatchObject({
    prompt: { name: 'p', version: 'v1' },
    input: 'No card',
    original: { output: 'It was sent on Monday.', latencyMs: 100, inputTokens: 10 },
  });
  expect(sources['changed since it was stored'].prompt.version).toBeNull();
  expect(sources.templated.prompt.messages[1].content).toContain('{{ ticket }}');

  await api.post('/api/traces', trace('bare', { variables: { tone: 'curt' } }));
  expect((await replay(api, model, await open(api, { trace: 'bare' }))).messages).toEqual([
    system('Be curt.'),
    user('Ticket: My card has not arrived.'),
  ]);
});

test("an agent's trace opens at its last call, with its tools, parameters and retrieved context", async ({
  api,
  model,
}) => {
  const id = traceIdOf('agent');
  const policy = 'Refunds take five working days.';
  const parameters = { type: 'object', properties: { id: { type: 'number' } } };
  const call = (messages) => ({
    ...chat(10),
    'gen_ai.request.temperature': 0.2,
    'gen_ai.request.seed': 42,
    'gen_ai.tool.definitions': JSON.stringify([{ type: 'function', name: 'find_order', parameters }]),
    'gen_ai.input.messages': JSON.stringify([system(`Answer from: ${policy}`), ...messages]),
  });
  const retrieval = { 'openinference.span.kind': 'RETRIEVER', 'retrieval.documents.0.document.content': policy };
  await api.post(
    '/v1/traces',
    request([
      span(id, { to: 500 }),
      span(id, { id: 2, parent: 1, ...retrieval }),
      span(id, { id: 3, parent: 1, from: 100, ...call(TOOL_TURNS.slice(0, 1)) }),
      span(id, { id: 4, parent: 1, from: 300, ...call(TOOL_TURNS) }),
    ]),
  );

  const source = await open(api, { trace: id });
  expect(source).toMatchObject({
    spanId: spanId(4),
    calls: [{ spanId: spanId(3) }, { spanId: spanId(4) }],
    prompt: { messages: [system('Answer from: {{ context }}')] },
    variables: { context: policy },
  });
  expect(await replay(api, model, source)).toMatchObject({
    messages: [system(`Answer from: ${policy}`), ...TOOL_TURNS],
    ...{ temperature: 0.2, seed: 42, tools: [{ type: 'function', function: { name: 'find_order', parameters } }] },
  });
  expect((await open(api, { trace: id, span: spanId(3) })).input).toBe('Where is order 7?');
});

test('a call that the SDK traced is sent again with its tools, its format and its cap', async ({ api, model }) => {
  const goldtrace = new Goldtrace({ url: api.url, apiKey: api.key });
  // The scripted model has no Responses API, and a refused request is traced all the same.
  const chatOnly = async (url, init) =>
    url.endsWith('/responses') ? new Response('', { status: 404 }) : fetch(url, init);
  const openai = goldtrace.wrapOpenAI(new OpenAI({ baseURL: model.url, apiKey: 'scripted', fetch: chatOnly }));
  const schema = { type: 'object', properties: { id: { type: 'number' } } };
  const [tool, format] = [
    { name: 'find_order', description: 'By its id', parameters: schema, strict: true },
    { name: 'order', schema },
  ];
  const sent = {
    model: 'gpt-5-mini',
    messages: [system('Use tools.'), user('Where is order 7?')],
    tools: [{ type: 'function', function: tool }],
    tool_choice: { type: 'function', function: { name: 'find_order' } },
    response_format: { type: 'json_schema', json_schema: format },
  };
  const completion = await openai.chat.completions.create({ ...sent, max_completion_tokens: 50 });
  const response = openai.responses.create({
    model: sent.model,
    input: sent.messages,
    tools: [
      { type: 'function', ...tool },
      { type: 'mcp', server_label: 'orders', headers: { 'x-login': 'open sesame' } },
    ],
    tool_choice: { type: 'function', name: 'find_order' },
    text: { format: { type: 'json_schema', ...format } },
  });
  await Promise.allSettled([response]);
  await goldtrace.flush();

  const resent = async (call) => replay(api, model, await open(api, { trace: goldtrace.traceIdOf(call) }));
  expect(await resent(completion)).toEqual({ ...sent, max_completion_tokens: 50 });
  expect(await resent(response)).toEqual(sent);
  expect(await api.found({ q: 'sesame' })).toEqual([]);
});

test('a dev case grades the answer, and a held-out one is like one that does not exist', async ({ api, model }) => {
  await api.dataset(
    [
      { id: 'open', input: 'Q', expect: { mustInclude: ['kind'], rubric: 'Polite' } },
      { id: 'sealed', input: 'Secret', split: 'held-out', expect: {} },
    ],
    { variables: { tone: 'kind' } },
  );
  model.script = ({ model: name, text }) => (name === JUDGE_MODEL ? verdict(false, 'Rude') : text);
  const { body } = await send(api, { prompt: draft('Be {{ tone }}'), gradedBy: { dataset: 'd', case: 'open' } });
  expect(body).toMatchObject({
    ...{ output: 'Be kind\nQ', inputTokens: 100, outputTokens: 20, problem: null },
    checks: [{ passed: true }, { name: 'rubric', passed: false, detail: 'Rude' }],
  });

  const refusals = async (id) =>
    [
      await api.send('GET', `/api/playground/source?dataset=d&case=${id}`),
      await send(api, { gradedBy: { dataset: 'd', case: id } }),
    ].map(({ status, body: { error } }) => [status, error.code, error.message.replace(id, '')]);
  expect(await refusals('sealed')).toEqual(await refusals('absent'));
  expect((await refusals('sealed')).map(([status]) => status)).toEqual([404, 404]);
  expect(model.calls).toHaveLength(2);
});

test('a trial needs the right to run, a sound draft and a budget, which it spends', async ({ api, model }) => {
  const prices = [{ model: 'gpt-4o-mini', input: 10_000, output: 0 }];
  await api.patch('/api/settings', { prices, budget: { dailyUsd: 1 } });
  expect((await send(await api.withScope('ingest'))).status).toBe(403);
  expect((await send(api, { prompt: draft('{{ open') })).body.error.message).toContain('messages[0].content');
  expect((await send(api, { prompt: draft('Hi', { provider: 'gone' }) })).body.error.message).toContain('gone');
  expect((await send(api, { prompt: draft('{{ tone }}') })).body.problem).toContain('tone');
  expect(model.calls).toEqual([]);

  expect((await send(api)).body.costUsd).toBe(1);
  expect((await api.get('/api/spending')).totalUsd).toBe(1);
  expect((await send(api)).body.error.message).toContain('daily budget');
});

test('hanging up cancels a trial, and what it had spent is counted', async ({ api, model }) => {
  await api.patch('/api/settings', { prices: [{ model: 'gpt-4o-mini', input: 10_000, output: 0 }] });
  await api.dataset([{ id: 'open', input: 'Q', expect: { rubric: 'Polite' } }]);
  const caller = new AbortController();
  model.script = ({ model: name }) => (name === JUDGE_MODEL ? new Promise(() => caller.abort()) : 'ok');
  const trial = fetch(`${api.url}/api/playground/trials`, {
    method: 'POST',
    headers: { authorization: `Bearer ${api.key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ prompt: draft('Hi'), input: 'Q', gradedBy: { dataset: 'd', case: 'open' } }),
    signal: caller.signal,
  });
  await expect(trial).rejects.toThrow(/abort/);
  await expect.poll(async () => (await api.get('/api/spending')).totalUsd).toBe(1);
});

test('a draft runs on the dev split without becoming a version, and is never released', async ({ api, model }) => {
  await setUp({ api, model }, { versions: {} });
  const target = { kind: 'draft', prompt: 'p', draft: draft('<dev 1>') };
  const { id } = await api.post('/api/runs', { dataset: 'd', target, repeats: 1 });
  expect((await api.finished(`/api/runs/${id}`)).passRateByCase).toEqual({ 'dev-0': 1, 'dev-1': 0, 'dev-2': 1 });
  expect(await api.all(`/api/runs/${id}/cases?outcome=failed`)).toMatchObject([{ caseId: 'dev-1' }]);
  expect(await api.all('/api/prompts/p/versions')).toHaveLength(1);
  expect(await open(api, { dataset: 'd', case: 'dev-1', run: id })).toMatchObject({
    prompt: { ...target.draft, name: 'p', version: null },
    original: { output: 'no', checks: [{ passed: false }] },
  });

  for (const [method, path, body] of [
    ['POST', '/api/release-checks', { dataset: 'd', prompt: 'p', candidate: target, baseline: 'base' }],
    ['POST', '/api/baselines', { dataset: 'd', target }],
    ['PUT', '/api/schedules/s', { dataset: 'd', target, nightlyAt: '03:00' }],
  ])
    expect((await api.send(method, path, body)).text, path).toContain('Save it as a version first');
});
