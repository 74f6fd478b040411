import { isJsonObject, type Json, nestsDeeperThan, tryParseJson } from '../lib/json.ts';
import { MAX_NESTING } from '../lib/schemas.ts';
import { fold } from '../lib/text.ts';
import type { SpanContent } from '../traces/contents.ts';

// A text and a phrase are written out in the same way, with a space before every word. So "from the
// start of a word" is a plain substring test, in SQL as well as here.

/** Scripts that put no space between words, and pictures, which need none. */
export const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}\p{Extended_Pictographic}]`;
export const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--${UNSPACED}]`;

const BEFORE_WORD = new RegExp(`[^ ${LETTER}](?=${LETTER})`, 'gv');
const BEFORE_ASCII_WORD = /[^ a-z\d](?=[a-z\d])/g;
const STARTS_WITH_WORD = new RegExp(`^${LETTER}`, 'v');
/** With the dot that Turkish İ keeps in lower case. */
const INVISIBLE = /\p{Default_Ignorable_Code_Point}|(?<=i)\u0307/gu;
const ENCODED_BYTES = /base64,[\w+/=]+|[A-Za-z\d+/]{256,}/g;
const HALF_RUN = 128;
/** These say what a message or its part is, and would match every conversation. */
const STRUCTURAL_KEYS = new Set(['role', 'type']);

/** The mark tells the space that we add from one that was there. */
function spellOut(text: string): string {
  const isAscii = Buffer.byteLength(text) === text.length;
  const folded = isAscii ? text.toLowerCase() : fold(text).replace(INVISIBLE, '');
  return folded.replace(/\s{2,}|[^\S ]/g, ' ').replace(isAscii ? BEFORE_ASCII_WORD : BEFORE_WORD, '$&\x01 ');
}

export function needleOf(phrase: string): string {
  const needle = spellOut(phrase);
  return STARTS_WITH_WORD.test(needle) ? ` ${needle}` : needle;
}

function collect(value: Json | undefined, texts: Set<string>): void {
  if (Array.isArray(value)) for (const item of value) collect(item, texts);
  else if (isJsonObject(value)) {
    for (const key in value) if (!STRUCTURAL_KEYS.has(key) || !isMarker(value[key])) collect(value[key], texts);
  } else if (typeof value === 'string') {
    texts.add(value);
    // JSON inside a string may spell its characters as escapes.
    const inner = value.includes('\\') && /^\s*[[{"]/.test(value) ? tryParseJson(value) : undefined;
    if (!nestsDeeperThan(inner, MAX_NESTING)) collect(inner, texts);
  } else if (value != null && typeof value !== 'boolean') texts.add(String(value));
}

const isMarker = (value: Json | undefined): boolean =>
  typeof value === 'string' &&
  /^(?:system|developer|user|assistant|tool|function|text|image_url|object|string)$/.test(value);

/** Prose has a space every few characters, which is far quicker to see than the lack of a long run. */
function withoutEncodedBytes(text: string): string {
  if (text.length < 2 * HALF_RUN) return text;
  let isSpaced = !text.includes('base64,');
  for (let at = 0; isSpaced && at + HALF_RUN <= text.length; at += HALF_RUN)
    isSpaced = text.slice(at, at + HALF_RUN).includes(' ');
  return isSpaced ? text : text.replace(ENCODED_BYTES, ' ');
}

/** Every value in the span's content. What `seen` holds, from other spans of the trace, is left out. */
export function searchableText({ payload, error, retrievedIds }: SpanContent, seen = new Set<string>()): string {
  const { resource: _resource, ...content } = payload;
  return searchableValues([content as Json, error, retrievedIds], seen);
}

export function searchableValues(values: Json, seen = new Set<string>()): string {
  const texts = new Set<string>();
  collect(values, texts);
  let result = '';
  for (const text of texts) {
    // No phrase holds a line break, so none reaches from one value into the next.
    if (!seen.has(text)) result += ` ${spellOut(withoutEncodedBytes(text))}\n`;
    seen.add(text);
  }
  return result;
}
