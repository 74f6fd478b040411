import { AppError, messageOf } from '../lib/errors.ts';
import { isJsonObject, type Json, parseJson, tryParseJson } from '../lib/json.ts';
import { atLine, type ReadOptions, Records, refuseTooMany } from './records.ts';

const ADVICE: [RegExp, string][] = [
  [/\b(?:NaN|Infinity)\b/, 'JSON has no NaN or Infinity, so write null or text.'],
  [/token '[/#]'/, 'JSON has no comments.'],
  [/token '`'/, 'Remove the Markdown fence.'],
  [/token '\]'|double-quoted property/, 'Look for a comma after the last item.'],
  [/after JSON/, 'A file with one value a line needs the ending .jsonl.'],
];

export function describeJsonFault(error: unknown): string {
  if (error instanceof RangeError) return 'nests too deeply.';
  const cause = messageOf(error)
    .replace(/(?: in JSON)? at position.*/, '')
    .replace(/\s+/g, ' ');
  const [, advice = ''] = ADVICE.find(([sign]) => sign.test(cause)) ?? [];
  return `is not JSON: ${cause}. ${advice}`.trim();
}

export function readJsonLines(text: string): Records {
  const found = new Records();
  if (/^\s*(?:\[|\{[\r\n])/.test(text) && tryParseJson(text) !== undefined) {
    found.refuse(null, 'This is one JSON value, and not one object a line. Give the file the ending .json.');
    return found;
  }
  let unreadable = 0;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (!line.trim()) continue;
    try {
      found.add(atLine(index + 1), parseJson(line.trim()));
    } catch (error) {
      if (error instanceof AppError) throw error;
      found.refuse(atLine(index + 1), describeJsonFault(error));
      // Failing is slow, and by now it is plain that this is no JSONL.
      if (++unreadable === 1000) break;
    }
  }
  return found;
}

interface Item {
  line: number;
  start: number;
  end: number;
}

/** Where the items of the list stand, which JSON.parse does not tell. The text may be faulty. */
function locateItems(text: string, listKey: string): Item[] {
  const items: Item[] = [];
  let [line, depth, listDepth, stringStart] = [1, 0, 0, -1];
  let key = '';
  let open: Item | undefined;
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\n') line++;
    if (stringStart >= 0) {
      if (character === '\\') at++;
      if (character !== '"') continue;
      if (depth === 1) key = text.slice(stringStart + 1, at);
      stringStart = -1;
    } else if (character > ' ') {
      if (listDepth && depth === listDepth) {
        if (character === ',' || character === ']') {
          if (open) open.end = at;
          open = undefined;
          if (character === ']') break;
        } else if (!open) refuseTooMany(items.push((open = { line, start: at, end: text.length })));
      }
      if (character === '"') stringStart = at;
      if (character === '[' && !listDepth && (depth === 0 || (depth === 1 && key === listKey))) listDepth = depth + 1;
      if (character === '[' || character === '{') depth++;
      if (character === ']' || character === '}') depth--;
    }
  }
  return items;
}

function lineOfFault(text: string, error: unknown, items: Item[]): string | null {
  const position = /at position (\d+)/.exec(messageOf(error))?.[1];
  if (position) return atLine(text.slice(0, Number(position)).split('\n').length);
  const faulty = items.find(({ start, end }) => tryParseJson(text.slice(start, end)) === undefined);
  return faulty ? atLine(faulty.line) : null;
}

/** A list, an object that holds the list, or one record. */
export function readJson(text: string, { listKey }: ReadOptions): Records {
  const found = new Records();
  const items = locateItems(text, listKey);
  let value: Json;
  try {
    value = parseJson(text);
  } catch (error) {
    found.refuse(lineOfFault(text, error, items), describeJsonFault(error));
    return found;
  }
  const held = isJsonObject(value) ? value[listKey] : value;
  if (isJsonObject(value) && Array.isArray(held)) found.noteKeysBeside(listKey, Object.keys(value));
  const isOneLine = items.length > 1 && items[0]?.line === items.at(-1)?.line;
  for (const [position, item] of (Array.isArray(held) ? held : [value]).entries())
    found.add(isOneLine ? `item ${position + 1}` : atLine(items[position]?.line ?? 1), item);
  return found;
}
