import { randomHex } from './ids.ts';

type Replacer = (this: Record<string, unknown>, key: string, item: unknown) => unknown;

/** `JSON.stringify`, except that a BigInt is written as a number with all its digits. Throws on a cycle. */
export function toJson(value: unknown, replace?: Replacer): string {
  try {
    return JSON.stringify(value, replace) ?? 'null';
  } catch {
    // A replacer slows every value down, so this one runs only after a failure. Node 20 has no JSON.rawJSON.
    const marker = randomHex(16);
    const json = JSON.stringify(value, function (this: Record<string, unknown>, key, item: unknown) {
      return typeof item === 'bigint' ? marker + item : replace ? replace.call(this, key, item) : item;
    });
    return json.replace(new RegExp(`"${marker}(-?\\d+)"`, 'g'), '$1');
  }
}

/** The value of a JSON text, or `undefined` if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** As `parseJson`, except that a whole number that a double would round, such as a 64-bit id, goes to `readLarge`. */
export function parseExactJson(text: string, readLarge: (digits: string) => unknown = BigInt): unknown {
  const value = parseJson(text);
  if (value === undefined || !/\d{16}/.test(text)) return value;
  const marker = randomHex(16);
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${marker}${token}"` : token,
  );
  return JSON.parse(marked, (_key, item: unknown) =>
    typeof item === 'string' && item.startsWith(marker) ? readLarge(item.slice(marker.length)) : item,
  );
}

/** Whether a string holds an object, a list or another string as JSON, as span attributes and tool arguments do. */
export function holdsJson(text: string): boolean {
  return /^\s*["[{]/.test(text) && parseJson(text) !== undefined;
}

/** The position just past the string that opens at `start` in a valid JSON text. */
export function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); ; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
}
