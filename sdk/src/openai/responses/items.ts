import { documentPart, imagePart, type ConventionMessage } from '../parts.ts';
import type { Item, Part } from './wire.ts';

/** The API lists one turn of the model as several items. They become one message, as a chat request needs them. */
export function convertInput(items: Item[]): ConventionMessage[] {
  const messages: ConventionMessage[] = [];
  for (const item of items) {
    const role = item.role ?? (item.type?.endsWith('_output') ? 'tool' : 'assistant');
    const last = messages.at(-1);
    if (role === 'assistant' && last?.role === role) last.parts.push(...partsOf(item));
    else messages.push({ role, parts: partsOf(item) });
  }
  return messages.filter(({ parts }) => parts.length > 0);
}

export function partsOf(item: Item): object[] {
  const { type, content, call_id: id, name } = item;
  switch (type ?? (item.role && 'message')) {
    case 'message':
      return typeof content === 'string' ? [{ type: 'text', content }] : (content ?? []).map(convertPart);
    case 'function_call':
    case 'custom_tool_call':
      return [{ type: 'tool_call', id, name, arguments: item.arguments ?? item.input }];
    case 'function_call_output':
    case 'custom_tool_call_output':
      return [{ type: 'tool_call_response', id, response: item.output }];
    case 'reasoning':
      // Its encrypted content is left out: it is long, and only the provider can read it.
      return [...(item.summary ?? []), ...(Array.isArray(content) ? content : [])]
        .filter(({ text }) => text)
        .map(({ text }) => ({ type: 'reasoning', content: text }));
    default:
      // The provider's own tools, such as web search. The convention allows parts of any other type.
      return [item];
  }
}

function convertPart(part: Part): object {
  const { type, image_url: image, file_data: file } = part;
  if (type === 'input_text' || type === 'output_text') return { type: 'text', content: part.text };
  if (type === 'refusal') return { type, content: part.refusal };
  return image ? imagePart(image) : file ? documentPart(file) : part;
}
