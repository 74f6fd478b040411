/** `JSON.stringify`, except that a BigInt is written as a number with all its digits. Throws on a cycle. */
export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    // A replacer slows every value down, so it runs only after a failure. Node 20 has no JSON.rawJSON.
    const marker = crypto.randomUUID();
    const json = JSON.stringify(value, (_key, item: unknown) => (typeof item === 'bigint' ? marker + item : item));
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
