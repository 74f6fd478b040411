import { ExactNumber, isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';

// Python's values are plain `Json`. A float that looks whole, such as 4.0, is an ExactNumber, as is an integer
// that a double would round. So `stringifyJson` writes both as Python would.

export type Entry = [key: Json, value: Json];

/** An object's keys are text, and those that look like numbers come first. These are a dict's own, where they differ. */
const trueEntries = new WeakMap<JsonObject, Entry[]>();

/** Of two entries with one key, the first gives the place and the last the value. */
export function dictOf(entries: Entry[]): JsonObject {
  const named = entries.map(([key, value]) => [pythonStr(key), value] as const);
  const dict = Object.fromEntries(named);
  if (entries.some(([key]) => typeof key !== 'string' || /^\d/.test(key)))
    trueEntries.set(dict, [...new Map(entries.map((entry) => [pythonRepr(entry[0]), entry])).values()]);
  return dict;
}

export const entriesOf = (dict: JsonObject): Entry[] => trueEntries.get(dict) ?? Object.entries(dict);

function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  if (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e16) return value.toExponential().replace(/(?<=e.)\d$/, '0$&');
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

export const floatOf = (value: number): Json => (Number.isInteger(value) ? new ExactNumber(floatText(value)) : value);

export const intOf = (value: bigint): Json =>
  Number.isSafeInteger(Number(value)) ? Number(value) : new ExactNumber(String(value));

/** The value of an int or a float, and nothing for any other type. */
export function numberOf(value: unknown): number | undefined {
  if (value instanceof ExactNumber) return Number(value.digits);
  return typeof value === 'number' ? value : undefined;
}

const DIGITS = String.raw`\d+(?:_\d+)*`;
const FLOAT = new RegExp(String.raw`^[+-]?(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[+-]?${DIGITS})?$`, 'i');

/** As `float(text)` reads it, but for "nan", which equals nothing. */
export function parseFloatText(text: string): number | undefined {
  const bare = strip(text);
  if (/^[+-]?inf(?:inity)?$/i.test(bare)) return bare.startsWith('-') ? -Infinity : Infinity;
  return FLOAT.test(bare) ? Number(bare.replaceAll('_', '')) : undefined;
}

/** The inside of a character class. Unlike JavaScript's, it has the separators U+001C to U+001F and U+0085, and no BOM. */
export const WHITESPACE = String.raw`\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000`;
const SPACE = new RegExp(`[${WHITESPACE}]`);

export function strip(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && SPACE.test(text.charAt(start))) start++;
  while (end > start && SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

const SHORT_ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escapeCharacter(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return SHORT_ESCAPES[character] ?? `\\${letter}${code.toString(16).padStart(width, '0')}`;
}

function quote(text: string): string {
  const escaped = text.replace(/(?! )[\\\p{C}\p{Z}]/gu, escapeCharacter);
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
}

/** As `repr` prints it. */
export function pythonRepr(value: Json): string {
  if (value === null) return 'None';
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return Number.isSafeInteger(value) ? String(value) : floatText(value);
  if (Array.isArray(value)) return `[${value.map(pythonRepr).join(', ')}]`;
  if (!isJsonObject(value)) return value.digits;
  const items = entriesOf(value).map(([key, item]) => `${pythonRepr(key)}: ${pythonRepr(item)}`);
  return `{${items.join(', ')}}`;
}

/** As `str` prints it. */
export const pythonStr = (value: Json): string => (typeof value === 'string' ? value : pythonRepr(value));

/** As `==` compares: 4 equals 4.0, and the order of a dict's keys does not count. */
export function pythonEquals(a: Json | undefined, b: Json | undefined): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => pythonEquals(item, b[index]));
  if (isJsonObject(a) && isJsonObject(b)) {
    const keys = Object.keys(a);
    return keys.length === Object.keys(b).length && keys.every((key) => pythonEquals(a[key], b[key]));
  }
  return (numberOf(a) ?? a) === (numberOf(b) ?? b);
}

/** For libraries that know only JavaScript's numbers. */
export function plainValue(value: Json): unknown {
  if (Array.isArray(value)) return value.map(plainValue);
  if (!isJsonObject(value)) return numberOf(value) ?? value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plainValue(item)]));
}

/** A file that cannot be read. `message` leaves out the line, and may quote the file. */
export class ParseError extends Error {
  override readonly name = 'ParseError';
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}
