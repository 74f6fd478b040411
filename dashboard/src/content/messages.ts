import { asText, isJsonObject, type Json } from '../lib/json.ts';

export interface Part {
  caption?: string;
  value: Json;
}

export interface Message {
  role: string;
  parts: Part[];
}

const listOf = (value: Json | undefined): Json[] => (value == null ? [] : Array.isArray(value) ? value : [value]);

function contentPart(part: Json): Part {
  const isText = isJsonObject(part) && part.type === 'text' && typeof part.text === 'string';
  return { value: isText ? (part.text ?? '') : part };
}

function toolCallPart(call: Json): Part {
  const called = isJsonObject(call) ? call.function : undefined;
  if (!isJsonObject(called)) return { caption: 'Calls a tool', value: call };
  return { caption: `Calls ${asText(called.name ?? 'a tool')}`, value: called.arguments ?? '' };
}

function readMessage(value: Json): Message | undefined {
  if (!isJsonObject(value) || typeof value.role !== 'string') return undefined;
  const { role, content, tool_calls, tool_call_id, refusal, ...others } = value;
  if (content === undefined && !tool_calls && !refusal) return undefined;
  const caption = tool_call_id ? `Result of ${asText(tool_call_id)}` : undefined;
  return {
    role,
    parts: [
      ...listOf(content).map((part) => ({ ...contentPart(part), caption })),
      ...listOf(tool_calls).map(toolCallPart),
      ...listOf(refusal).map((text) => ({ caption: 'Refusal', value: text })),
      ...Object.entries(others)
        .filter(([, other]) => listOf(other).length)
        .map(([key, other]) => ({ caption: key, value: other })),
    ],
  };
}

/** The value as OpenAI-style chat messages, or undefined if it is anything else. */
export function readMessages(value: Json): Message[] | undefined {
  const messages = listOf(value).map(readMessage);
  return messages.length && messages.every((message) => message !== undefined) ? messages : undefined;
}
