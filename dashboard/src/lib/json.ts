import { isJsonObject, type Json, type JsonObject, parseJson, stringifyJson } from '../../../server/src/lib/json.ts';

export { asText, isJsonObject, mapJson, parseJson, stringifyJson, tryParseJson } from '../../../server/src/lib/json.ts';
export type { Json, JsonObject };

/** The text of a JSON field in a form. Null is an empty field. */
export function toJsonField(value: Json): string {
  return value === null ? '' : stringifyJson(value, 2);
}

export function readJsonField(label: string, text: string): Json {
  try {
    return text.trim() ? parseJson(text) : null;
  } catch (error) {
    throw new Error(`${label} is not valid JSON. ${(error as Error).message}`, { cause: error });
  }
}

export function readObjectField(label: string, text: string): JsonObject | null {
  const value = readJsonField(label, text);
  if (value === null || isJsonObject(value)) return value;
  throw new Error(`${label} must be a JSON object, in curly braces.`);
}
