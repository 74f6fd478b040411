import { sendJson } from './loopback.ts';
import type { Script } from './model.ts';

export const ASK = { model: 'acme-2', input: 'Hi' };
export const CALL = { type: 'function_call' as const, id: 'fc', call_id: 'call-1', name: 'f', arguments: '{"a":1}' };

const USAGE = {
  input_tokens: 1000,
  output_tokens: 100,
  input_tokens_details: { cached_tokens: 800, cache_write_tokens: 50 },
  output_tokens_details: { reasoning_tokens: 60 },
};

export const textPart = (text: string) => ({ type: 'output_text', text, annotations: [] });
export const message = (...content: object[]) => ({ type: 'message', id: 'm', role: 'assistant', content });

export function response(output: object[], fields?: object): object {
  return { id: 'r1', object: 'response', model: 'acme-2-0901', status: 'completed', output, usage: USAGE, ...fields };
}

export function replies(body: object): Script {
  return (reply) => sendJson(reply, 200, body, { 'x-request-id': 'req-1' });
}

export const CREATED = { type: 'response.created', response: response([], { status: 'in_progress', usage: null }) };

/** The events of a response up to these pieces of its text. */
export function textEvents(...deltas: string[]): object[] {
  const place = { item_id: 'm', output_index: 0, content_index: 0 };
  return [
    CREATED,
    { type: 'response.output_item.added', output_index: 0, item: message() },
    { type: 'response.content_part.added', ...place, part: textPart('') },
    ...deltas.map((delta) => ({ type: 'response.output_text.delta', ...place, delta })),
  ];
}
