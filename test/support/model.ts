import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const JUDGE_MODEL = 'scripted-judge';
export const verdict = (passed, reasoning = 'scripted') =>
  JSON.stringify({ reasoning, verdict: passed ? 'pass' : 'fail' });

/**
 * A Chat Completions server. `script({model, text, body})` returns the answer's text,
 * `{message, finish_reason}`, or `{status, headers, error}` to refuse.
 */
export async function startModel() {
  const model = { calls: [], inFlight: 0, mostInFlight: 0, script: () => 'ok' };

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const text = body.messages
      .map(({ content }) => (typeof content === 'string' ? content : JSON.stringify(content)))
      .join('\n');
    const call = { model: body.model, text, body };
    model.calls.push(call);
    model.mostInFlight = Math.max(model.mostInFlight, ++model.inFlight);
    const answer = await model.script(call);
    model.inFlight--;

    const {
      status = 200,
      headers,
      error,
      ...choice
    } = typeof answer === 'string' ? { message: { content: answer } } : answer;
    const completion = {
      id: 'chatcmpl-1',
      object: 'chat.completion',
      created: 1,
      model: body.model,
      choices: [{ index: 0, finish_reason: 'stop', ...choice, message: { role: 'assistant', ...choice.message } }],
      usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
    };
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
