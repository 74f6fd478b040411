import { asText, isJsonObject, type Json, type JsonObject } from './json.ts';
import type { Message } from './messages.ts';

// The parts of a message, as GenAI, the AI SDK, Anthropic and the Responses API each name them.

const TEXT = new Set<Json | undefined>(['text', 'input_text', 'output_text']);
const IMAGES = new Set<Json | undefined>(['image', 'image_url', 'input_image']);
const REASONING = new Set<Json | undefined>(['reasoning', 'thinking', 'redacted_thinking']);
export const CALLS = new Set<Json | undefined>(['tool_call', 'tool-call', 'tool_use', 'function_call']);
export const RESULTS = new Set<Json | undefined>([
  'tool_call_response',
  'tool-result',
  'tool_result',
  'function_call_output',
]);

const idOf = (part: JsonObject): Json => part.call_id ?? part.toolCallId ?? part.tool_use_id ?? part.id ?? null;
const isText = (part: Json): boolean => isJsonObject(part) && TEXT.has(part.type);

export const isReasoning = (part: Json): boolean => isJsonObject(part) && REASONING.has(part.type);

export const isKnownPart = (part: Json): boolean =>
  isJsonObject(part) && [TEXT, IMAGES, REASONING, CALLS, RESULTS].some((types) => types.has(part.type));

function textIn(value: Json | undefined): string {
  if (!Array.isArray(value)) return value == null ? '' : asText(value);
  return value.map((part) => textIn(isJsonObject(part) ? (part.text ?? part.content ?? part) : part)).join('\n');
}

export function toolCall(part: JsonObject): JsonObject {
  const called = [part.function, part.custom].find(isJsonObject) ?? part;
  const name = called.name ?? called.toolName;
  const given = called.arguments ?? called.input ?? called.args ?? {};
  return {
    id: idOf(part),
    type: 'function',
    function: { name: typeof name === 'string' ? name : null, arguments: asText(given) },
  };
}

export function toolResult(part: JsonObject): Message {
  const result = part.response ?? part.result ?? part.output ?? part.content ?? '';
  // The AI SDK wraps a result as {type, value}.
  const value = part.type === 'tool-result' && isJsonObject(result) && 'value' in result ? result.value : result;
  const isBlocks = Array.isArray(value) && value.length > 0 && value.every(isText);
  return { role: 'tool', tool_call_id: idOf(part), content: isBlocks ? textIn(value) : asText(value ?? '') };
}

function imageUrlOf(part: JsonObject): string | undefined {
  const source = isJsonObject(part.source) ? part.source : part;
  const mediaType = source.mime_type ?? source.mediaType ?? source.mimeType ?? source.media_type;
  const isImage = [part.type, part.modality, mediaType].some(
    (kind) => typeof kind === 'string' && /^(input_)?image(\/|$)/.test(kind),
  );
  const url = source.uri ?? source.url ?? source.image_url;
  const data = url ?? source.image ?? source.data ?? source.content;
  if (!isImage || typeof data !== 'string') return undefined;
  if (url != null || /^[a-z][\w+.-]*:/i.test(data.slice(0, 40))) return data;
  return typeof mediaType === 'string' ? `data:${mediaType};base64,${data}` : undefined;
}

/** Nothing for a part that says nothing, such as reasoning that the provider withheld. */
export function contentPart(part: Json): Json[] {
  if (typeof part === 'string') return [{ type: 'text', text: part }];
  if (!isJsonObject(part)) return [part];
  if ('type' in part && Object.keys(part).every((key) => key === 'type' || key === 'kind')) return [];
  if (isText(part) || (part.type === undefined && 'text' in part))
    return [{ type: 'text', text: part.text ?? part.content ?? '' }];
  if (isReasoning(part)) {
    // Not under `text`, or previews and checks would take it for the answer.
    const content =
      textIn(part.text ?? part.thinking ?? part.reasoning) || textIn(part.content) || textIn(part.summary);
    return content ? [{ type: 'reasoning', content }] : [];
  }
  const url = imageUrlOf(part);
  return [url ? { type: 'image_url', image_url: { url } } : part];
}
