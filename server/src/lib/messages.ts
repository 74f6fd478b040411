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

export function textOf({ content, refusal }: Message): string {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return typeof refusal === 'string' ? refusal : '';
  return content.flatMap((part) => (isJsonObject(part) && typeof part.text === 'string' ? [part.text] : [])).join('\n');
}

/** One line for a list. Of a conversation it shows the last thing that `role` said. */
export function previewOf(value: Json | undefined, role: 'user' | 'assistant'): string | null {
  if (value === undefined || value === null) return null;
  const message = isConversation(value) ? value.findLast((candidate) => candidate.role === role) : undefined;
  const text = (message && textOf(message)) || asText(value);
  return truncate(text.trimStart(), PREVIEW_LENGTH).replace(/\s{2,}|[\n\r\t]/g, ' ');
}
