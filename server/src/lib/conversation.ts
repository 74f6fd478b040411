import { isJsonObject, type Json, type JsonObject } from './json.ts';
import { CALLS, contentPart, isReasoning, RESULTS, toolCall, toolResult } from './message-parts.ts';
import type { Message } from './messages.ts';

// Conversations are stored in the form that OpenAI's chat API takes, so that a case can be sent again.

const ROLES = new Map<Json | undefined, string>([
  ...['system', 'developer', 'user', 'assistant', 'tool'].map((role) => [role, role] as const),
  ['human', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
]);

const isLangChains = (item: JsonObject): boolean => 'additional_kwargs' in item && 'content' in item;
const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : value ? [value] : []);

function contentOf(parts: Json[]): Json {
  const content = parts.flatMap(contentPart);
  const [only, ...more] = content;
  if (only === undefined) return null;
  return !more.length && isJsonObject(only) && only.type === 'text' ? (only.text ?? '') : content;
}

/** One turn that has no tool result in it. */
function turnOf(message: Message, parts: Json[]): Message {
  const calls = parts.filter(isJsonObject).filter(({ type }) => CALLS.has(type));
  const refusal = parts.filter(isJsonObject).find(({ type }) => type === 'refusal');
  const apart = new Set<Json | undefined>([...calls, refusal]);
  // Some libraries write each call twice, and the part may be the poorer copy.
  const hasCalls = listIn(message.tool_calls).length >= calls.length;
  return {
    ...message,
    content: contentOf(parts.filter((part) => !apart.has(part))),
    ...(!hasCalls && { tool_calls: calls.map(toolCall) }),
    ...(refusal && { refusal: refusal.refusal ?? refusal.content ?? '' }),
  };
}

function messageOf({ parts: _parts, finish_reason: _reason, ...item }: JsonObject): Message {
  const { role, type, id, status: _status, additional_kwargs: extras, ...said } = item;
  const known = ROLES.get(role ?? type);
  // Langfuse writes a LangChain tool's name where the role belongs, or no role at all.
  const message: Message =
    !known && isLangChains(item)
      ? { role: 'tool', ...(role && { name: role }), ...said }
      : { role: known ?? String(role), ...said };
  if (message.role === 'tool' && id != null) message.tool_call_id ??= id;
  if (isJsonObject(extras) && Object.keys(extras).length) message.additional_kwargs = extras;
  if (Array.isArray(said.tool_calls))
    message.tool_calls = said.tool_calls.map((call) => (isJsonObject(call) ? toolCall(call) : call));
  return message;
}

const hasRole = (item: JsonObject): boolean => typeof item.role === 'string' || isLangChains(item);

function toMessages(item: JsonObject): Message[] {
  if (RESULTS.has(item.type)) return [toolResult(item)];
  if (CALLS.has(item.type) || !hasRole(item)) return [turnOf({ role: 'assistant' }, [item])];

  const message = messageOf(item);
  const parts = [item.parts, item.content].find(Array.isArray) as Json[] | undefined;
  if (!parts) return [item.parts === undefined ? message : { ...message, parts: item.parts }];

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

const onlyReasons = ({ content, tool_calls: calls, refusal }: Message): boolean =>
  !calls && !refusal && Array.isArray(content) && content.every(isReasoning);

function joined(run: Message[]): Message {
  const calls = run.flatMap(({ tool_calls: own }) => listIn(own));
  return {
    ...Object.fromEntries(run.flatMap((message) => Object.entries(message))),
    role: 'assistant',
    content: contentOf(run.flatMap(({ content }) => listIn(content))),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

/** The Responses API splits one turn into items: its reasoning, its text, and each of its calls. */
function turnsOf(items: JsonObject[]): Message[] {
  const runs: Message[][] = [];
  let isOpen = false;
  for (const item of items) {
    for (const message of toMessages(item)) {
      const run = runs.at(-1);
      const continues = message.role === 'assistant' && run?.[0]?.role === 'assistant' && (isOpen || !hasRole(item));
      if (continues) run.push(message);
      else runs.push([message]);
      isOpen = !hasRole(item) || onlyReasons(message);
    }
  }
  return runs.flatMap((run) => (run.length > 1 ? joined(run) : run));
}

/** Undefined if the value is not a list of messages in a form that we know. */
export function toConversation(value: Json | undefined): Message[] | undefined {
  if (!Array.isArray(value) || !value.every(isJsonObject)) return undefined;
  const isTurn = (item: JsonObject): boolean => hasRole(item) || CALLS.has(item.type) || RESULTS.has(item.type);
  return value.some(isTurn) && value.every((item) => isTurn(item) || typeof item.type === 'string')
    ? turnsOf(value)
    : undefined;
}
