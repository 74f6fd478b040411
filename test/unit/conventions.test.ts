import { describe, expect, test } from 'vitest';
import { countDataPoints, decodeLogs, decodeSpans } from '../../server/src/ingest/otlp/decode.ts';
import { readLogs } from '../../server/src/ingest/otlp/logs.ts';
import { readSpan } from '../../server/src/ingest/otlp/span.ts';
import { chat, log, logRequest, request, span, traceIdOf } from '../support/otlp.ts';

const TRACE = traceIdOf('conventions');
const json = JSON.stringify;

function read({ scope, resource, ...fields }) {
  const body = request([span(TRACE, fields)], resource);
  body.resourceSpans[0].scopeSpans[0].scope = { name: scope };
  const { payload, ...facts } = readSpan(decodeSpans(body).valid[0].value);
  return { ...facts, ...payload };
}
const under = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [`${prefix}.${name}`, value]));
const tokensOf = (found) =>
  ['input', 'cachedInput', 'cacheWriteInput', 'output', 'reasoning'].map((name) => found[`${name}Tokens`]);

const system = (content) => ({ role: 'system', content });
const user = (content) => ({ role: 'user', content });
const call = (id) => ({ id, type: 'function', function: { name: 'find', arguments: '{"order":7}' } });
const calling = (...ids) => ({ role: 'assistant', content: null, tool_calls: ids.map(call) });
const result = (id) => ({ role: 'tool', tool_call_id: id, content: 'shipped' });
const IMAGE = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } };
const REASONED = [
  {
    role: 'assistant',
    content: [
      { type: 'reasoning', content: 'Hmm' },
      { type: 'text', text: 'Monday' },
    ],
  },
];
const ANTHROPIC_USAGE = {
  input_tokens: 600,
  cache_read_input_tokens: 300,
  cache_creation_input_tokens: 100,
  output_tokens: 50,
};

const generation = (fields) => read(under('langfuse.observation', { type: 'generation', ...fields }));
const inputOf = (given) => generation({ input: json(given) }).input;
const outputOf = (given) => generation({ output: json(given) }).output;

describe('conversations', () => {
  test.for([
    [
      'GenAI',
      [
        { role: 'assistant', parts: [{ type: 'tool_call', id: 'a', name: 'find', arguments: { order: 7 } }] },
        { role: 'tool', parts: [{ type: 'tool_call_response', id: 'a', response: 'shipped' }] },
      ],
    ],
    [
      'the AI SDK',
      [
        { role: 'assistant', content: [{ type: 'tool-call', toolCallId: 'a', toolName: 'find', input: { order: 7 } }] },
        {
          role: 'tool',
          content: [{ type: 'tool-result', toolCallId: 'a', output: { type: 'text', value: 'shipped' } }],
        },
      ],
    ],
    [
      'Anthropic',
      [
        { role: 'assistant', content: [{ type: 'tool_use', id: 'a', name: 'find', input: { order: 7 } }] },
        user([{ type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: 'shipped' }] }]),
      ],
    ],
    [
      'LangChain',
      [
        {
          type: 'ai',
          content: null,
          additional_kwargs: {},
          tool_calls: [{ id: 'a', name: 'find', args: { order: 7 } }],
        },
        { content: 'shipped', tool_call_id: 'a', additional_kwargs: {} },
      ],
    ],
  ])('a round of tools from %s takes the form of the chat API', ([, messages]) => {
    expect(inputOf(messages)).toEqual([calling('a'), result('a')]);
  });

  test('parallel calls of the Responses API are one turn, as the chat API demands', () => {
    const calls = ['a', 'b'].map((id) => ({ type: 'function_call', id: 'fc', call_id: id, ...call(id).function }));
    const results = ['a', 'b'].map((id) => ({ type: 'function_call_output', call_id: id, output: 'shipped' }));
    const withheld = { type: 'reasoning', id: 'rs', summary: [] };
    expect(inputOf([user('Hi'), withheld, ...calls, ...results])).toEqual([
      user('Hi'),
      calling('a', 'b'),
      result('a'),
      result('b'),
    ]);
  });

  test.for([
    { type: 'blob', modality: 'image', mime_type: 'image/png', content: 'AAAA' },
    { type: 'file', mediaType: 'image/png', data: 'AAAA' },
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
    { type: 'input_image', image_url: IMAGE.image_url.url },
  ])('an image of type $type becomes an image_url', (part) => {
    expect(inputOf([user([part])])).toEqual([user([IMAGE])]);
  });

  test('reasoning is a part apart from the text, and an answer without any is plain text', () => {
    const message = { type: 'message', id: 'm', role: 'assistant', content: [{ type: 'output_text', text: 'Monday' }] };
    const response = (...summary) => ({ object: 'response', output: [{ type: 'reasoning', summary }, message] });
    const thinking = { type: 'thinking', thinking: 'Hmm', signature: 'x' };
    expect(outputOf(response({ type: 'summary_text', text: 'Hmm' }))).toEqual(REASONED);
    expect(outputOf({ ...message, content: [thinking, ...message.content] })).toEqual(REASONED);
    expect(outputOf(response())).toBe('Monday');
    expect(outputOf({ choices: [{ text: 'Monday' }] })).toBe('Monday');
  });

  test('instructions come first, once, and also beside a different system message', () => {
    const messages = [system('Be brief'), user('Hi')];
    expect(inputOf({ instructions: 'Be brief', input: messages })).toEqual(messages);
    expect(inputOf({ instructions: 'Be kind', input: messages })).toEqual([system('Be kind'), ...messages]);
    expect(generation({ input: json({ model: 'm', system: 'Be brief', prompt: 'Hi', seed: 1 }) })).toMatchObject({
      input: messages,
      attributes: { request: { model: 'm', seed: 1 } },
    });
  });
});

describe('GenAI', () => {
  test('reads usage, timing and the model that answered, and keeps what it does not know', () => {
    const found = read({
      ...chat(1000),
      ...under('gen_ai.usage', { 'cache_read.input_tokens': 300, 'cache_creation.input_tokens': 100 }),
      'gen_ai.usage.reasoning.output_tokens': 1,
      'gen_ai.response.model': 'gpt-4o-mini-2024-07-18',
      'gen_ai.response.time_to_first_chunk': 0.25,
      'shop.shelf': 4,
    });
    expect(tokensOf(found)).toEqual([1000, 300, 100, 1, 1]);
    expect(found).toMatchObject({
      kind: 'llm',
      model: 'gpt-4o-mini-2024-07-18',
      timeToFirstTokenMs: 250,
      attributes: { 'shop.shelf': 4 },
    });
  });

  test('a value of the wrong type is unknown, and stays an attribute', () => {
    expect(read(chat('many'))).toMatchObject({
      inputTokens: null,
      attributes: { 'gen_ai.usage.input_tokens': 'many' },
    });
  });

  test("an agent's usage is not counted, and its output is its last answer", () => {
    const rounds = [calling('a'), result('a'), { role: 'assistant', content: 'Monday' }];
    const found = read({ ...chat(9), 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.output.messages': json(rounds) });
    expect(found).toMatchObject({
      kind: 'agent',
      inputTokens: null,
      output: 'Monday',
      attributes: { 'gen_ai.output.messages': rounds },
    });
  });

  test('span events give the conversation', () => {
    const events = [
      { name: 'gen_ai.user.message', content: 'Hi' },
      { name: 'gen_ai.choice', message: json({ content: 'Monday' }) },
      { name: 'cache miss' },
    ];
    expect(read({ ...chat(1), events })).toMatchObject({ input: [user('Hi')], output: 'Monday', events: [events[2]] });
  });

  test.for([
    [{ message: { tool_calls: [call('a')] } }, calling('a')],
    [{ message: {}, tool_calls: [call('a')] }, calling('a')],
    [{ message: { refusal: 'No' } }, { role: 'assistant', content: null, refusal: 'No' }],
  ])('a log record gives the choice %j', ([body, message]) => {
    const { valid } = decodeLogs(logRequest([log(TRACE, { name: 'gen_ai.choice', body })]));
    expect(readLogs([valid[0].value])[0].content).toEqual({ output: [message] });
  });

  test('flattened messages are ordered as numbers, and only real parts are unpacked', () => {
    const lookalike = json([{ type: 'text_file' }]);
    const found = read({
      ...under('gen_ai.prompt', { '10.content': lookalike, '2.content': json([IMAGE]), '0.role': 'system' }),
      'gen_ai.prompt.0.content': 'Be brief',
      ...under('gen_ai.completion.0', { role: 'thinking', content: 'Hmm' }),
      ...under('gen_ai.completion.1', { role: 'assistant', content: 'Monday', finish_reason: 'length' }),
      ...under('gen_ai.usage', { prompt_tokens: 7, completion_tokens: 2 }),
    });
    expect(found).toMatchObject({
      input: [system('Be brief'), user([IMAGE]), user(lookalike)],
      output: REASONED,
      inputTokens: 7,
      outputTokens: 2,
      attributes: { 'gen_ai.response.finish_reasons': ['length'] },
    });
  });
});

describe('OpenInference', () => {
  const llm = (fields) => read({ 'openinference.span.kind': 'LLM', ...fields });
  const answer = (fields) => under('llm.output_messages.0.message', { role: 'assistant', ...fields });

  test('the raw request stands for flattened messages that were cut off', () => {
    const messages = [user('Hi'), user('Hello?')];
    const found = llm({ 'llm.input_messages.0.message.content': 'Hi', 'input.value': json({ system: 'S', messages }) });
    expect(found.input).toEqual([system('S'), ...messages]);
  });

  test('a tool call that is also a part of the content is kept whole, once', () => {
    const flat = { id: 'a', ...under('function', call('a').function) };
    const asPart = { 'contents.0.message_content.type': 'tool_use', ...under('contents.0.tool_call', flat) };
    expect(llm(answer({ ...asPart, ...under('tool_calls.0.tool_call', flat) })).output).toEqual([calling('a')]);
    expect(llm(answer(asPart)).output).toEqual([calling('a')]);
  });

  test('a refusal, and what LangChain wrote to the cache, come from the raw reply', () => {
    const refused = { role: 'assistant', content: null, refusal: 'No' };
    expect(llm({ ...answer(), 'output.value': json({ choices: [{ message: refused }] }) }).output).toEqual([refused]);
    const message = { kwargs: { usage_metadata: { input_token_details: { cache_creation: 100 } } } };
    expect(llm({ 'output.value': json({ generations: [[{ message }]] }) }).cacheWriteInputTokens).toBe(100);
  });

  test('retrieved ids come from the list or the output, and are unknown where neither has any', () => {
    const idsOf = (fields) => read({ 'openinference.span.kind': 'RETRIEVER', ...fields }).retrievedIds;
    const listed = { 'retrieval.documents.0.document.content': 'Returns' };
    expect(idsOf({ ...listed, 'retrieval.documents.0.document.id': 'd1' })).toEqual(['d1']);
    expect(idsOf({ ...listed, 'output.value': json({ documents: [{ id: 'd2', pageContent: 'R' }] }) })).toEqual(['d2']);
    expect(idsOf(listed)).toBeNull();
    expect(idsOf({ 'output.value': '[]' })).toEqual([]);
  });

  test('an embedding keeps its texts, and not its vectors', () => {
    const embedded = under('embedding.embeddings.0.embedding', { text: 'Hi', vector: [0.125] });
    const found = read({ 'openinference.span.kind': 'EMBEDDING', ...embedded });
    expect(found.input).toEqual(['Hi']);
    expect(json(found)).not.toContain('0.125');
  });
});

describe('the AI SDK', () => {
  const usage = { 'ai.response.providerMetadata': json({ anthropic: { usage: ANTHROPIC_USAGE } }) };

  test.for([
    ['5', { promptTokens: 600, completionTokens: 50 }],
    ['5, streaming', { inputTokens: 600, outputTokens: 50, cachedInputTokens: 300 }],
    ['6', { inputTokens: 1000, outputTokens: 50, 'inputTokenDetails.cacheWriteTokens': 100 }],
  ])("Anthropic's cache is counted once under version %s", ([, own]) => {
    const found = read({ 'ai.operationId': 'ai.generateText.doGenerate', ...usage, ...under('ai.usage', own) });
    expect(tokensOf(found)).toEqual([1000, 300, 100, 50, null]);
  });

  test('a wrapper has the prompt and the answer, but no usage', () => {
    const own = {
      operationId: 'ai.generateObject',
      prompt: json({ system: 'S', prompt: 'Hi' }),
      'usage.promptTokens': 9,
    };
    expect(read(under('ai', { ...own, 'response.object': '{"a":1}' }))).toMatchObject({
      kind: 'other',
      input: [system('S'), user('Hi')],
      output: '{"a":1}',
      inputTokens: null,
    });
  });
});

describe('OpenLLMetry', () => {
  test.for([
    ['@traceloop/instrumentation-anthropic', 900],
    ['opentelemetry.instrumentation.bedrock', 900],
    ['opentelemetry.instrumentation.anthropic', 600],
  ])('600 input tokens and 300 cached ones from %s make %i', ([scope, inputTokens]) => {
    expect(read({ scope, ...chat(600), 'gen_ai.usage.cache_read.input_tokens': 300 })).toMatchObject({ inputTokens });
  });

  test("a Responses call's items and LangChain's parts are unpacked, and a user's own JSON is not", () => {
    const asked = (library, id, content) =>
      read({
        scope: `@traceloop/instrumentation-${library}`,
        ...chat(1),
        'gen_ai.response.id': id,
        'gen_ai.input.messages': json([{ role: 'user', parts: [{ type: 'text', content: json(content) }] }]),
      }).input;
    const messages = [system('S'), user('Hi')];
    expect(asked('openai', 'resp_1', messages)).toEqual(messages);
    expect(asked('openai', 'chatcmpl-1', messages)).toEqual([user(json(messages))]);
    expect(asked('langchain', 'chatcmpl-1', [IMAGE])).toEqual([user([IMAGE])]);
  });

  test("a step's input and output are its values, without their wrapping", () => {
    const step = (input, output) => read(under('traceloop.entity', { input: json(input), output: json(output) }));
    expect(step({ args: ['Hi'], kwargs: {} }, 'Monday')).toMatchObject({ input: 'Hi', output: 'Monday' });
    expect(step({ inputs: { q: 'Hi' }, tags: ['t'], kwargs: {} }, { outputs: 'Monday', kwargs: {} })).toMatchObject({
      input: { q: 'Hi' },
      output: 'Monday',
      attributes: { 'traceloop.entity.input': { tags: ['t'] } },
    });
  });

  test('retrievers and vector stores give their documents', () => {
    const retriever = {
      'traceloop.span.kind': 'task',
      'gen_ai.operation.name': 'vector_db_retrieve',
      'traceloop.entity.output': json({ documents: [{ page_content: 'Returns', metadata: { id: 'd1' } }], count: 1 }),
    };
    const match = { name: 'db.query.result', ...under('db.query.result', { id: 'd1', document: 'Returns' }) };
    for (const fields of [retriever, { events: [match] }])
      expect(read(fields)).toMatchObject({
        kind: 'retrieval',
        retrievedIds: ['d1'],
        documents: [{ content: 'Returns' }],
      });
  });
});

describe('Langfuse', () => {
  test.for([
    [
      { input: 700, input_cached_tokens: 300, output: 30, output_reasoning_tokens: 20, total: 1050 },
      [1000, 300, null, 50, 20],
    ],
    [
      { prompt_tokens: 1000, completion_tokens: 50, total_tokens: 1050, prompt_tokens_details: { cached_tokens: 300 } },
      [1000, 300, null, 50, null],
    ],
    [{ input: 1000, input_cache_read: 300, output: 50, total: 1050 }, [1000, 300, null, 50, null]],
    [ANTHROPIC_USAGE, [1000, 300, 100, 50, null]],
    [{}, [null, null, null, null, null]],
  ])('reads the usage %j', ([usage, tokens]) => {
    expect(tokensOf(generation({ usage_details: json(usage) }))).toEqual(tokens);
  });

  test("a stream's tool calls are the assistant's", () => {
    expect(outputOf({ tool_calls: [call('a')] })).toEqual([calling('a')]);
  });

  test('reads an error without a status, a quoted time, and a cost unless it is zero', () => {
    const fields = { level: 'ERROR', status_message: 'Down', completion_start_time: '"2026-03-01T18:45:00.040Z"' };
    expect(generation({ ...fields, cost_details: '{"total":0}' })).toMatchObject({
      error: 'Down',
      timeToFirstTokenMs: 40,
      reportedCostUsd: null,
    });
    expect(generation({ cost_details: '{"input":0.5,"output":0.25}' }).reportedCostUsd).toBe(0.75);
  });
});

describe('every convention', () => {
  test.for([
    { 'error.type': 'APIUserAbortError' },
    { status: { code: 2, message: 'Request was aborted.' } },
    under('langfuse.observation', { level: 'ERROR', status_message: 'Error: Request was aborted.' }),
  ])('an abort is no error: %j', (fields) => {
    expect(read({ ...chat(1), ...fields })).toMatchObject({ cancelled: true, error: null });
  });

  test('a timeout is an error', () => {
    const message = 'The operation was aborted due to timeout';
    expect(read({ ...chat(1), status: { code: 2, message } })).toMatchObject({ cancelled: false, error: message });
  });

  test.for([
    [
      'promptVersion',
      [
        'goldtrace.prompt_version',
        'langfuse.observation.prompt.version',
        'langfuse.version',
        'llm.prompt_template.version',
        'traceloop.prompt.version_name',
        'traceloop.prompt.version',
        'gen_ai.prompt.version',
        'ai.telemetry.metadata.prompt_version',
      ],
    ],
    ['feature', ['goldtrace.feature', 'langfuse.trace.metadata.feature']],
    [
      'fallbackFeature',
      [
        'langfuse.trace.name',
        'ai.telemetry.functionId',
        'traceloop.workflow.name',
        'gen_ai.workflow.name',
        'gen_ai.agent.name',
      ],
    ],
  ])('%s falls back in the documented order', ([fact, names]) => {
    const from = (first) => Object.fromEntries(names.slice(first).map((name) => [name, name]));
    expect(names.map((_, first) => read({ ...chat(1), ...from(first) })[fact])).toEqual(names);
  });

  test('the resource labels a span that does not label itself', () => {
    const resource = { 'goldtrace.feature': 'shop', 'goldtrace.prompt_version': 7 };
    expect(read({ resource, 'goldtrace.feature': 'own' })).toMatchObject({ feature: 'own', promptVersion: '7' });
  });
});

test('every data point of a metrics export is counted as rejected', () => {
  const metrics = [{ name: 'a', sum: { dataPoints: [{}, {}] } }, { histogram: { dataPoints: [{}] } }];
  expect(countDataPoints({ resourceMetrics: [{ scopeMetrics: [{ metrics }] }] })).toBe(3);
});
