import { readMessages } from '../content/messages.ts';
import { asText, isJsonObject, type Json } from '../lib/json.ts';

const PREVIEW_CHARS = 300;

/** The part of an input that tells cases apart: the user's last words, or the variables' values. */
export function previewOf(input: Json): string {
  const lastTurn = readMessages(input)?.findLast(({ role }) => role === 'user');
  const values =
    lastTurn?.parts.map((part) => ('value' in part ? part.value : `(${part.kind})`)) ??
    (isJsonObject(input) ? Object.values(input) : [input]);
  return values.map(asText).join(' · ').slice(0, PREVIEW_CHARS);
}
