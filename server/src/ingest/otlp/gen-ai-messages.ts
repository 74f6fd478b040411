import { asText, isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';
import { isConversation, type Message } from '../../lib/messages.ts';

function contentPart(part: Json): Json {
  if (!isJsonObject(part)) return part;
  const { type, modality, content, uri, mime_type } = part;
  if (type === 'text') return { type, text: content ?? '' };
  if (modality !== 'image') return part;
  if (type === 'uri' && typeof uri === 'string') return { type: 'image_url', image_url: { url: uri } };
  if (type !== 'blob' || typeof content !== 'string' || typeof mime_type !== 'string') return part;
  return { type: 'image_url', image_url: { url: `data:${mime_type};base64,${content}` } };
}

function toMessages({ parts, finish_reason, ...message }: Message): Message[] {
  if (!Array.isArray(parts)) return [{ ...message, ...(parts !== undefined && { parts }) }];
  const ofType = (type: string): JsonObject[] => parts.filter(isJsonObject).filter((part) => part.type === type);
  const [calls, results, refusals] = [ofType('tool_call'), ofType('tool_call_response'), ofType('refusal')];
  const apart = new Set<Json>([...calls, ...results, ...refusals]);
  const content = parts.filter((part) => !apart.has(part)).map(contentPart);

  const replies = results.map(({ id, response }) => ({
    role: 'tool',
    tool_call_id: id ?? null,
    content: asText(response ?? ''),
  }));
  if (results.length && results.length === parts.length) return replies;

  const [only] = content;
  const toolCalls = calls.map(({ id, name, arguments: given }) => ({
    id: id ?? null,
    type: 'function',
    function: { name: name ?? null, arguments: asText(given ?? {}) },
  }));
  return [
    ...replies,
    {
      ...message,
      content:
        content.length === 1 && isJsonObject(only) && only.type === 'text'
          ? (only.text ?? '')
          : content.length
            ? content
            : null,
      ...(toolCalls.length > 0 && { tool_calls: toolCalls }),
      ...(refusals[0] && { refusal: refusals[0].content ?? '' }),
    },
  ];
}

/** From the convention's `{role, parts}` to the form that a chat request takes, so that a case can be sent again. */
export function toConversation(messages: Json): Json {
  return isConversation(messages) ? messages.flatMap(toMessages) : messages;
}

/** An answer that is only text is stored as that text, as it is in an LlmTrace. */
export function toOutput(messages: Json): Json {
  const output = toConversation(messages);
  const [only, ...more] = isConversation(output) ? output : [];
  return only && !more.length && typeof only.content === 'string' && !only.tool_calls && !only.refusal
    ? only.content
    : output;
}
