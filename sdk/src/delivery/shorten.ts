import { parseJson } from '../json.ts';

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
  return fits(shortened) ? shortened : undefined;
}

function cutStrings(json: string, maxChars: number, keepNestedJson: boolean): string {
  let result = '';
  let copied = 0;
  for (let start = json.indexOf('"'); start !== -1;) {
    let end = start + 1;
    while (json[end] !== '"') end += json[end] === '\\' ? 2 : 1;
    end++;
    if (end - start > maxChars) {
      const text = JSON.parse(json.slice(start, end)) as string;
      // A span's messages are JSON inside a string, which the server must still be able to read.
      const isNested = keepNestedJson && typeof parseJson(text) === 'object';
      result += json.slice(copied, start);
      result += JSON.stringify(isNested ? cutStrings(text, maxChars, true) : cutText(text, maxChars));
      copied = end;
    }
    start = json.indexOf('"', end);
  }
  return result + json.slice(copied);
}

function cutText(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const splitsPair = (text.codePointAt(maxChars - 1) ?? 0) > 0xffff;
  const kept = splitsPair ? maxChars - 1 : maxChars;
  return `${text.slice(0, kept)}[cut: ${text.length - kept} more characters]`;
}
