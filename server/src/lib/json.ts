export type Json = string | number | boolean | null | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

// Random, so that no text can pose as a number. A rare first character is the quickest to search for.
const MARK = `~${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');
const MANY_DIGITS = /[\d.]{16}/;
const LONG_EXPONENT = /[eE][\d+-]\d\d/;
const LONG_NUMBER = /(?:^|[[:,])\s*-?((?=[\d.]{16}|[\d.]+[eE][+-]?\d{3})[\d.eE+-]+)/g;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
const RISKY_ESCAPE = /\\u(?:0000|d[89a-f])/i;
const ESCAPE = /\\(?:ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(u0000)|(ud[89a-f][\da-f]{2})|.)/gi;

/** A number that a double would round, such as a 64-bit order id. It keeps its digits. */
export class ExactNumber {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toJSON(): string {
    return MARK + this.digits;
  }

  toString(): string {
    return this.digits;
  }
}

/** PostgreSQL refuses NUL and half a surrogate pair, so both become visible stand-ins. */
export function storableText(text: string): string {
  return (text.includes('\0') ? text.replaceAll('\0', '\u2400') : text).toWellFormed();
}

function storableEscapes(json: string): string {
  if (!json.includes('\\u') || !RISKY_ESCAPE.test(json)) return json;
  return json.replace(ESCAPE, (escape, nul, half) => (nul ? '\u2400' : half ? '\ufffd' : escape));
}

function fitsDouble(digits: string): boolean {
  if (digits.length < 16 && !/e/i.test(digits)) return true;
  const significant = (text: string): string => text.replace(/e.*|\D/gi, '').replace(/^0+|(?<!0)0+$/g, '');
  const value = Number(digits);
  const roundTrips = Number.isFinite(value) && significant(String(value)) === significant(digits);
  return roundTrips && (Number.isSafeInteger(value) || /[.e]/i.test(digits));
}

/** This quick look also sees into strings, so it may raise a false alarm but never misses. */
function mayHoldLongNumber(json: string): boolean {
  if (!MANY_DIGITS.test(json) && !LONG_EXPONENT.test(json)) return false;
  for (const [, digits = ''] of json.matchAll(LONG_NUMBER)) if (!fitsDouble(digits)) return true;
  return false;
}

/** Reads JSON into values that can be stored and read back as they were sent. */
export function parseJson(source: string): Json {
  const json = storableEscapes(source);
  const value = JSON.parse(json) as Json;
  if (!mayHoldLongNumber(json)) return value;

  let inString = false;
  const marked = json.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || fitsDouble(token) ? token : `"${MARK}${token}"`;
  });
  if (marked.length === json.length) return value;
  return JSON.parse(marked, (_key, part: unknown) =>
    typeof part === 'string' && part.startsWith(MARK) ? new ExactNumber(part.slice(MARK.length)) : part,
  ) as Json;
}

export function tryParseJson(source: string): Json | undefined {
  try {
    return parseJson(source);
  } catch {
    return undefined;
  }
}

export function stringifyJson(value: unknown, indent?: number): string {
  const json = storableEscapes(JSON.stringify(value, null, indent));
  return json.includes(MARK) ? json.replace(MARKED, '$1') : json;
}

/** The same text for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  const sorted = JSON.stringify(value, (_key, part: unknown) =>
    isJsonObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
  return sorted.replace(MARKED, '$1');
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((part) => nestsDeeperThan(part, levels - 1));
}

function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start + 1); end > 0; end = json.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (json[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return json.length;
}

/** Counts without parsing. An empty list or object counts twice. */
export function holdsMoreValuesThan(json: string, limit: number): boolean {
  if (json.length <= limit) return false;
  let values = 1;
  for (let at = 0; at < json.length && values <= limit; at++) {
    const character = json[at];
    if (character === '"') at = endOfString(json, at);
    else if (character === ',' || character === '[' || character === '{') values++;
  }
  return values > limit;
}

/** A copy with every text changed, keys included. A value comes with the key that it stands under, and a key with none. */
export function mapJson(
  value: Json,
  change: (text: string, key?: string) => string,
  changeNumber?: (number: number | ExactNumber, key: string) => Json,
): Json {
  function map(part: Json, key: string): Json {
    if (typeof part === 'string') return change(part, key);
    if (typeof part === 'number' || part instanceof ExactNumber) return changeNumber ? changeNumber(part, key) : part;
    if (Array.isArray(part)) return part.map((item) => map(item, key));
    if (!isJsonObject(part)) return part;
    // Without a prototype, "__proto__" is a key like any other. Building by entries takes four times as long.
    const mapped: JsonObject = Object.hasOwn(part, '__proto__') ? (Object.create(null) as JsonObject) : {};
    for (const name of Object.keys(part)) mapped[change(name)] = map(part[name] as Json, name);
    return mapped;
  }
  return map(value, '');
}

/** Text as it is, and anything else as JSON. */
export function asText(value: Json): string {
  return typeof value === 'string' ? value : stringifyJson(value);
}

export function textsIn(value: Json): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isJsonObject(value) ? Object.values(value).flatMap(textsIn) : [];
}

export const unicodeEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
