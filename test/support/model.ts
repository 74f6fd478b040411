import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const JUDGE_MODEL = 'scripted-judge';
export const verdict = (passed, reasoning = 'scripted') =>
  JSON.stringify({ reasoning, verdict: passed ? 'pass' : 'fail' });

function chunksOf({ choices: [{ message, finish_reason }], usage, ...completion }, options) {
  const chunk = (fields) => ({ ...completion, object: 'chat.completion.chunk', ...fields });
  const piece = (delta, finish_reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason }] });
  const split = (text) => text?.match(/.{1,8}/gsu) ?? [];
  return [
    piece({ role: 'assistant', content: '' }),
    ...split(message.content).map((content) => piece({ content })),
    ...split(message.refusal).map((refusal) => piece({ refusal })),
    ...(message.tool_calls ?? []).flatMap((call, index) => [
      piece({ tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: '' } }] }),
      ...split(call.function.arguments).map((text) =>
        piece({ tool_calls: [{ index, function: { arguments: text } }] }),
      ),
    ]),
    piece({}, finish_reason),
    ...(options?.include_usage ? [chunk({ choices: [], usage })] : []),
  ];
}

/**
 * A Chat Completions server. `script({model, text, body})` returns the answer's text,
 * `{message, finish_reason, usage}`, or `{status, headers, error}` to refuse. It streams when asked to,
 * and `{chunks}` gives a stream's chunks outright.
 */
export async function startModel() {
  const model = { calls: [], inFlight: 0, mostInFlight: 0, script: () => 'ok' };

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const text = body.messages
      .map(({ content }) => (typeof content === 'string' ? content : JSON.stringify(content)))
      .join('\n');
    const call = { model: body.model, text, body, headers: request.headers };
    model.calls.push(call);
    model.mostInFlight = Math.max(model.mostInFlight, ++model.inFlight);
    const answer = await model.script(call);
    model.inFlight--;

    const {
      status = 200,
      headers,
      error,
      chunks,
      usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
      ...choice
    } = typeof answer === 'string' ? { message: { content: answer } } : answer;
    const completion = {
      id: 'chatcmpl-1',
      object: 'chat.completion',
      created: 1,
      model: body.model,
      choices: [{ index: 0, finish_reason: 'stop', ...choice, message: { role: 'assistant', ...choice.message } }],
      usage,
    };
    if (body.stream && status === 200) {
      response.writeHead(200, { 'content-type': 'text/event-stream', ...headers });
      for await (const chunk of chunks ?? (error ? [{ error }] : chunksOf(completion, body.stream_options)))
        response.write(`data: ${JSON.stringify(chunk)}\n\n`);
      return response.end('data: [DONE]\n\n');
    }
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify(error ? { error } : completion));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  return Object.assign(model, {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    reset: () => Object.assign(model, { calls: [], inFlight: 0, mostInFlight: 0, script: () => 'ok' }),
    close: () => (server.closeAllConnections(), server.close()),
  });
}
