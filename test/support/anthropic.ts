// Replies of Anthropic's Messages API, after the types of its SDK, for `listen` to give.

export const message = (content, stop_reason = 'end_turn') => ({
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'claude-haiku-4-5-20251001',
  content,
  stop_reason,
  stop_sequence: null,
  usage: { input_tokens: 100, cache_read_input_tokens: 1000, cache_creation_input_tokens: 200, output_tokens: 20 },
});

export const failure = (status, type, fields) => ({
  status,
  body: { type: 'error', error: { type, message: 'Scripted', ...fields } },
});

function startAndDeltas(block) {
  const pieces = (text) => text.match(/.{1,4}/gsu);
  if (block.type === 'text')
    return [{ ...block, text: '' }, pieces(block.text).map((text) => ({ type: 'text_delta', text }))];
  if (block.type === 'thinking')
    return [{ ...block, thinking: '' }, [{ type: 'thinking_delta', thinking: block.thinking }]];
  const json = pieces(JSON.stringify(block.input));
  return [{ ...block, input: {} }, json.map((partial_json) => ({ type: 'input_json_delta', partial_json }))];
}

export function streamOf({ content, stop_reason, usage, ...rest }, change = (events) => events) {
  const events = [
    {
      type: 'message_start',
      message: { ...rest, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    { type: 'ping' },
    ...content
      .map(startAndDeltas)
      .flatMap(([content_block, deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    {
      type: 'message_delta',
      delta: { stop_reason },
      usage: { input_tokens: null, output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ];
  return {
    headers: { 'content-type': 'text/event-stream' },
    body: change(events)
      .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
      .join(''),
  };
}
