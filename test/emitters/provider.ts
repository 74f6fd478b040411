import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const ANSWER = 'Order 1042 left on Monday.';
export const TOOL_CALL = {
  id: 'call_1',
  type: 'function',
  function: { name: 'findOrder', arguments: '{"order":"1042"}' },
};

const COMPLETION = { id: 'chatcmpl-1', created: 1, model: 'gpt-4o-mini-2024-07-18' };
const usage = {
  prompt_tokens: 1000,
  completion_tokens: 100,
  total_tokens: 1100,
  prompt_tokens_details: { cached_tokens: 400 },
  completion_tokens_details: { reasoning_tokens: 60 },
};

const ANTHROPIC_MESSAGE = {
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'claude-haiku-4-5-20251001',
  content: [{ type: 'text', text: ANSWER }],
  stop_reason: 'end_turn',
  usage: { input_tokens: 500, cache_read_input_tokens: 400, cache_creation_input_tokens: 100, output_tokens: 100 },
};

function completionFor({ tools, messages }) {
  const choice =
    tools && messages.at(-1).role !== 'tool'
      ? { finish_reason: 'tool_calls', message: { role: 'assistant', content: null, tool_calls: [TOOL_CALL] } }
      : { finish_reason: 'stop', message: { role: 'assistant', content: ANSWER } };
  return { ...COMPLETION, object: 'chat.completion', choices: [{ index: 0, ...choice }], usage };
}

function streamFor({ stream_options: options }) {
  const chunks = [
    ...ANSWER.split(/(?= )/).map((content) => ({ choices: [{ index: 0, delta: { role: 'assistant', content } }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
    ...(options?.include_usage ? [{ choices: [], usage }] : []),
  ].map((chunk) => JSON.stringify({ ...COMPLETION, object: 'chat.completion.chunk', ...chunk }));
  return [...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
}

/** OpenAI's and Anthropic's chat. Each call reads 1,000 tokens, 400 of them cached, and writes 100. */
export async function startProvider() {
  const server = createServer(async (request, response) => {
    const body = await json(request);
    response.setHeader('content-type', body.stream ? 'text/event-stream' : 'application/json');
    if (request.url.startsWith('/v1/messages')) response.end(JSON.stringify(ANTHROPIC_MESSAGE));
    else response.end(body.stream ? streamFor(body) : JSON.stringify(completionFor(body)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
