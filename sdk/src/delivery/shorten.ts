import { endOfString, holdsJson } from '../json.ts';
import { markCut, safeCut } from '../text.ts';

/** Ids and names are shorter than this, so they are never cut. */
const MIN_KEPT_CHARS = 256;

/**
 * Cuts a record's longest strings until it fits, so that its timing and usage survive an inline image.
 * Works on the text, because parsing would round long integers. Gives `undefined` if it cannot fit.
 */
export function shorten(json: string, maxBytes: number): string | undefined {
  const fits = (text: string) => Buffer.byteLength(text) <= maxBytes;
  for (let maxChars = Math.floor(maxBytes / 16); maxChars >= MIN_KEPT_CHARS; maxChars >>= 3) {
    const shortened = cutStrings(json, maxChars, true);
    if (fits(shortened)) return shortened;
  }
  const shortened = cutStrings(json, MIN_KEPT_CHARS, false);
  if (fits(shortened)) return shortened;
  const emptied = withoutContent(shortened);
  return fits(emptied) ? emptied : undefined;
}

/** For a record that is large through the number of its values, and not their length. */
function withoutContent(json: string): string {
  const { metadata, variables, editedOutput, ...record } = JSON.parse(json) as Record<string, unknown>;
  if ('input' in record) record.input = record.output = '[cut: too large]';
  return JSON.stringify(record);
}

function cutStrings(json: string, maxChars: number, keepNestedJson: boolean): string {
  let result = '';
  let copied = 0;
  for (let start = json.indexOf('"'); start !== -1;) {
    const end = endOfString(json, start);
    if (end - start > maxChars) {
      const text = JSON.parse(json.slice(start, end)) as string;
      result += json.slice(copied, start) + JSON.stringify(cutValue(text, maxChars, keepNestedJson));
      copied = end;
    }
    start = json.indexOf('"', end);
  }
  return result + json.slice(copied);
}

/** A span's content is JSON inside a string, which the server must still be able to read. */
function cutValue(text: string, maxChars: number, keepNestedJson: boolean): string {
  if (text.length <= maxChars) return text;
  const isNested = holdsJson(text);
  if (isNested && keepNestedJson) return cutStrings(text, maxChars, true);
  const kept = safeCut(text, maxChars);
  const cut = markCut(text.slice(0, kept), text.length - kept);
  return isNested ? JSON.stringify(cut) : cut;
}
