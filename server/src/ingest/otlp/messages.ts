import { asText, isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';
import type { Message } from '../../lib/messages.ts';

// Conversations are stored in the form that OpenAI's chat API takes, so that a case can be sent again.
// These are the forms that arrive: GenAI's parts, the AI SDK's, Anthropic's blocks, and Responses items.

const TEXT = new Set<Json | undefined>(['text', 'input_text', 'output_text']);
const CALLS = new Set<Json | undefined>(['tool_call', 'tool-call', 'tool_use', 'function_call']);
const RESULTS = new Set<Json | undefined>(['tool_call_response', 'tool-result', 'tool_result', 'function_call_output']);
const ROLES = new Map([
  ['human', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
]);

const idOf = (part: JsonObject): Json => part.call_id ?? part.toolCallId ?? part.tool_use_id ?? part.id ?? null;

export function toolCall(part: JsonObject): JsonObject {
  const called = isJsonObject(part.function) ? part.function : part;
  const given = called.arguments ?? called.input ?? called.args ?? {};
  return {
    id: idOf(part),
    type: 'function',
    function: { name: called.name ?? called.toolName ?? null, arguments: asText(given) },
  };
}

function toolResult(part: JsonObject): Message {
  const result = part.response ?? part.result ?? part.output ?? part.content ?? '';
  // The AI SDK wraps a result as {type, value}.
  const value = part.type === 'tool-result' && isJsonObject(result) && 'value' in result ? result.value : result;
  return { role: 'tool', tool_call_id: idOf(part), content: asText(value ?? '') };
}

function imageUrlOf(part: JsonObject): string | undefined {
  const source = isJsonObject(part.source) ? part.source : part;
  const mediaType = source.mime_type ?? source.mediaType ?? source.mimeType ?? source.media_type;
  const isImage = [part.type, part.modality, mediaType].some(
    (kind) => typeof kind === 'string' && /^(input_)?image(\/|$)/.test(kind),
  );
  const data = source.uri ?? source.url ?? source.image_url ?? source.image ?? source.data ?? source.content;
  if (!isImage || typeof data !== 'string') return undefined;
  if (/^[a-z][\w+.-]*:/i.test(data.slice(0, 40))) return data;
  return typeof mediaType === 'string' ? `data:${mediaType};base64,${data}` : undefined;
}

function contentPart(part: Json): Json {
  if (typeof part === 'string') return { type: 'text', text: part };
  if (!isJsonObject(part)) return part;
  if (TEXT.has(part.type) || (part.type === undefined && 'text' in part))
    return { type: 'text', text: part.text ?? part.content ?? '' };
  const url = imageUrlOf(part);
  return url ? { type: 'image_url', image_url: { url } } : part;
}

/** A part that has only its type, as reasoning that the provider withheld does. */
const isHollow = (part: Json): boolean => isJsonObject(part) && Object.keys(part).length === 1 && 'type' in part;

function contentOf(parts: Json[]): Json {
  const content = parts.filter((part) => !isHollow(part)).map(contentPart);
  const [only, ...more] = content;
  if (only === undefined) return null;
  return !more.length && isJsonObject(only) && only.type === 'text' ? (only.text ?? '') : content;
}

/** One turn that has no tool result in it. */
function turnOf(message: Message, parts: Json[]): Message {
  const calls = parts.filter(isJsonObject).filter(({ type }) => CALLS.has(type));
  const refusal = parts.filter(isJsonObject).find(({ type }) => type === 'refusal');
  const apart = new Set<Json | undefined>([...calls, refusal]);
  return {
    ...message,
    content: contentOf(parts.filter((part) => !apart.has(part))),
    ...(calls.length > 0 && { tool_calls: calls.map(toolCall) }),
    ...(refusal && { refusal: refusal.refusal ?? refusal.content ?? '' }),
  };
}

function toMessages(item: JsonObject): Message[] {
  if (CALLS.has(item.type)) return [{ role: 'assistant', content: null, tool_calls: [toolCall(item)] }];
  if (RESULTS.has(item.type)) return [toolResult(item)];
  if (typeof item.role !== 'string') return [{ role: 'assistant', content: [item] }];

  const { parts: given, finish_reason: _reason, ...rest } = item;
  const message: Message = { ...rest, role: ROLES.get(item.role) ?? item.role };
  const parts = [given, item.content].find(Array.isArray) as Json[] | undefined;
  if (!parts) return [given === undefined ? message : { ...message, parts: given }];

  // A tool's result is a message of its own, and may stand between other parts.
  const messages: Message[] = [];
  let pending: Json[] = [];
  for (const part of parts) {
    if (isJsonObject(part) && RESULTS.has(part.type)) {
      if (pending.length) messages.push(turnOf(message, pending));
      messages.push(toolResult(part));
      pending = [];
    } else pending.push(part);
  }
  return pending.length || !messages.length ? [...messages, turnOf(message, pending)] : messages;
}

/** Undefined if the value is not a list of messages in any of those forms. */
export function toConversation(value: Json | undefined): Message[] | undefined {
  if (!Array.isArray(value) || !value.every(isJsonObject)) return undefined;
  const isTurn = ({ role, type }: JsonObject): boolean =>
    typeof role === 'string' || CALLS.has(type) || RESULTS.has(type);
  return value.some(isTurn) && value.every((item) => isTurn(item) || typeof item.type === 'string')
    ? value.flatMap(toMessages)
    : undefined;
}
