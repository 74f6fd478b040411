import { asText, isJsonObject, type Json, type JsonObject } from './json.ts';
import { truncate } from './text.ts';

const PREVIEW_LENGTH = 140;

/** A chat message in OpenAI's form, which is how conversations are stored. */
export type Message = JsonObject & { role: string };

export function isConversation(value: Json | undefined): value is Message[] {
  return (
    Array.isArray(value) &&
    value.length > 0 &&
    value.every((part) => isJsonObject(part) && typeof part.role === 'string')
  );
}

export const isInstruction = ({ role }: Message): boolean => role === 'system' || role === 'developer';

export const saysNothing = (message: Message): boolean =>
  Object.entries(message).every(([key, value]) => key === 'role' || !(Array.isArray(value) ? value.length : value));

/** An answer that is only text is stored as that text, as it is in an LlmTrace. */
export function asOutput(messages: Message[]): Json {
  const said = messages.filter((message) => !saysNothing(message));
  const [only, ...more] = said;
  if (!only) return messages.some(({ content }) => content === '') ? '' : null;
  const isText = !more.length && typeof only.content === 'string' && saysNothing({ ...only, content: null });
  return isText ? textOf(only) : said;
}

export function partsOf({ content, parts }: Message): Json[] {
  return ([content, parts].find(Array.isArray) as Json[] | undefined) ?? [];
}

export function textOf(message: Message): string {
  const whole = message.content ?? message.refusal;
  if (typeof whole === 'string') return whole;
  return partsOf(message)
    .map((part) => (isJsonObject(part) ? (part.text ?? (part.type === 'text' && part.content)) : part))
    .filter((text) => typeof text === 'string')
    .join('\n');
}

/** What checks read of a model's message: its text, or else its tool calls as JSON. */
export function answerOf(message: Message): string {
  return (
    textOf(message) ||
    (Array.isArray(message.tool_calls) && message.tool_calls.length ? asText(message.tool_calls) : '')
  );
}

function toolsCalledBy({ tool_calls: calls }: Message): string {
  const names = (Array.isArray(calls) ? calls : [])
    .filter(isJsonObject)
    .flatMap((call) => (isJsonObject(call.function) ? [String(call.function.name)] : []));
  return names.length ? `Calls ${names.join(', ')}` : '';
}

/** One line for a list. Of a conversation it shows the last thing that `role` said. */
export function previewOf(value: Json | undefined, role: 'user' | 'assistant'): string | null {
  if (value === undefined || value === null) return null;
  const message = isConversation(value) ? value.findLast((candidate) => candidate.role === role) : undefined;
  const isTexts = Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string');
  const text =
    (message && (textOf(message) || toolsCalledBy(message))) || (isTexts ? value.join(' · ') : asText(value));
  return truncate(text.trimStart(), PREVIEW_LENGTH).replace(/\s{2,}|[\n\r\t]/g, ' ');
}
