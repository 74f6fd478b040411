import { toConversation } from '../../../server/src/lib/conversation.ts';
import { asText, isJsonObject, type Json, type JsonObject } from '../lib/json.ts';
import { type Attached, attachmentOf } from './attachments.ts';

export interface ToolCall {
  kind: 'call';
  id: string | null;
  name: string;
  /** Its arguments. */
  value: Json;
  /** Undefined if the conversation holds none. */
  result?: Part[];
}

export type Part =
  | { kind: 'content' | 'reasoning' | 'refusal'; value: Json; caption?: string }
  | { kind: 'image'; url: string }
  | { kind: 'attachment'; attached: Attached }
  | ToolCall;

export interface Message {
  role: string;
  parts: Part[];
  /** The call that a tool's message answers. */
  callId: string | null;
}

const REASONING = new Set<Json | undefined>(['reasoning', 'reasoning_content', 'thinking']);

const listOf = (value: Json | undefined): Json[] => (value == null ? [] : Array.isArray(value) ? value : [value]);
const idOf = (value: Json | undefined): string | null => (value == null ? null : asText(value));

function reasoningOf(part: JsonObject): Json {
  const pieces = listOf(part.text ?? part.thinking ?? part.content ?? part.summary);
  return pieces.map((piece) => asText(isJsonObject(piece) ? (piece.text ?? piece) : piece)).join('\n\n');
}

function contentPart(part: Json): Part {
  if (!isJsonObject(part)) return { kind: 'content', value: part };
  if (part.type === 'text' && typeof part.text === 'string') return { kind: 'content', value: part.text };
  if (part.type === 'refusal') return { kind: 'refusal', value: part.refusal ?? '' };
  if (REASONING.has(part.type)) return { kind: 'reasoning', value: reasoningOf(part) };
  const url = isJsonObject(part.image_url) ? part.image_url.url : part.image_url;
  if (typeof url === 'string') return { kind: 'image', url };
  const attached = attachmentOf(part);
  return attached ? { kind: 'attachment', attached } : { kind: 'content', value: part };
}

function toolCall(call: Json): ToolCall {
  if (!isJsonObject(call) || !isJsonObject(call.function))
    return { kind: 'call', id: null, name: 'a tool', value: call };
  const { name, arguments: given } = call.function;
  return { kind: 'call', id: idOf(call.id), name: asText(name ?? 'a tool'), value: given ?? '' };
}

function readMessage(value: Json): Message | undefined {
  if (!isJsonObject(value) || typeof value.role !== 'string') return undefined;
  const { role, content, tool_calls, tool_call_id, refusal, ...rest } = value;
  if (content === undefined && !tool_calls && !refusal) return undefined;
  const others = Object.entries(rest).filter(([, other]) => listOf(other).length);
  const calls = listOf(tool_calls).map(toolCall);
  return {
    role,
    callId: idOf(tool_call_id),
    parts: [
      ...others.flatMap(([key, other]): Part[] => (REASONING.has(key) ? [{ kind: 'reasoning', value: other }] : [])),
      ...listOf(content === '' && calls.length ? null : content).map(contentPart),
      ...calls,
      ...listOf(refusal).map((text): Part => ({ kind: 'refusal', value: text })),
      ...others.flatMap(([key, other]): Part[] =>
        REASONING.has(key) ? [] : [{ kind: 'content', caption: key, value: other }],
      ),
    ],
  };
}

/** Moves each tool's message into its call. Some libraries send no ids, and there the order decides. */
function pairResults(messages: Message[]): Message[] {
  let waiting: ToolCall[] = [];
  return messages.filter(({ role, parts, callId }) => {
    const calls = parts.filter((part) => part.kind === 'call');
    // An id may be used again in a later round, so the latest calls come first.
    waiting = [...calls, ...waiting.filter(({ result }) => !result)];
    const call =
      role === 'tool' ? waiting.find(({ id }) => id === callId || id === null || callId === null) : undefined;
    if (call) call.result = parts;
    return !call;
  });
}

/** The value as chat messages, in any provider's form, or undefined if it is anything else. */
export function readMessages(value: Json): Message[] | undefined {
  const messages = (toConversation(listOf(value)) ?? listOf(value)).map(readMessage);
  return messages.length && messages.every((message) => message !== undefined) ? pairResults(messages) : undefined;
}
