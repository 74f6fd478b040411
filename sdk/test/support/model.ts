import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI from 'openai';
import type { GoldtraceOptions } from '../../src/index.ts';
import { connect } from './backend.ts';
import { listen, sendJson } from './loopback.ts';

export type Script = (response: ServerResponse, request: OpenAI.ChatCompletionCreateParams) => unknown;

export const ASK = { model: 'acme-2', messages: [{ role: 'user' as const, content: 'Hi' }] };
export const USAGE = { prompt_tokens: 7, completion_tokens: 2, total_tokens: 9 };
/** In a stream: sends nothing more, and leaves the connection open. */
export const STALL = Symbol('stall');

export function completion(
  message: object = { content: 'Hello' },
  finishReason = 'stop',
  usage: object = USAGE,
): Script {
  const choices = [{ index: 0, message: { role: 'assistant', ...message }, finish_reason: finishReason }];
  const body = { id: 'c1', model: 'acme-2-0901', choices, usage };
  return (response) => sendJson(response, 200, body, { 'x-request-id': 'req-1' });
}

export function chunk(delta: object, finishReason: string | null = null, index = 0): object {
  return { id: 'c1', model: 'acme-2-0901', choices: [{ index, delta, finish_reason: finishReason }] };
}

export function words(...texts: string[]): object[] {
  return [chunk({ role: 'assistant', content: '' }), ...texts.map((content) => chunk({ content }))];
}

/** A number is a pause in milliseconds. Usage follows only when the request asks for it. */
export function stream(...steps: (object | number | typeof STALL)[]): Script {
  return async (response, request) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const usage = request.stream_options?.include_usage ? [{ id: 'c1', choices: [], usage: USAGE }] : [];
    for (const step of [...steps, ...usage]) {
      if (step === STALL) return;
      if (typeof step === 'number') await sleep(step);
      else response.write(`data: ${JSON.stringify(step)}\n\n`);
    }
    response.end('data: [DONE]\n\n');
  };
}

export const HELLO = stream(...words('Hel', 'lo'), chunk({}, 'stop'));

export function says(content: string, finishReason?: string): object[] {
  return [{ role: 'assistant', parts: [{ type: 'text', content }], finish_reason: finishReason }];
}

/** A real client on a scripted model, which plays the scripts in turn and repeats the last. */
export async function traced(scripts: Script | Script[], options?: GoldtraceOptions) {
  const list = [scripts].flat();
  const model = { requests: [] as OpenAI.ChatCompletionCreateParams[], hangUps: 0 };
  const server = await listen((_request, body, response) => {
    const request = JSON.parse(body || '{}') as OpenAI.ChatCompletionCreateParams;
    response.on('close', () => (model.hangUps += response.writableEnded ? 0 : 1));
    return list[Math.min(model.requests.push(request), list.length) - 1]?.(response, request);
  });
  const connection = await connect(options);
  const bare = new OpenAI({ baseURL: server.url, apiKey: 'model-key', maxRetries: 0 });
  const openai = connection.goldtrace.wrapOpenAI(bare, { feature: 'summary', promptVersion: 'v7' });
  return { ...connection, bare, openai, model, server };
}

export async function readText(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>): Promise<string> {
  let text = '';
  for await (const { choices } of chunks) {
    // As many apps do, this fails on a chunk that has no choices.
    const [{ delta }] = choices as [OpenAI.ChatCompletionChunk.Choice];
    text += delta.content ?? '';
  }
  return text;
}
