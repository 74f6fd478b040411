import { isJsonObject, type Json, mapJson, stringifyJson, tryParseJson } from '../lib/json.ts';

/** Without SVG, which is a document and can name other resources. */
export const isInlineImage = (text: string): boolean =>
  /^data:image\/(png|jpe?g|gif|webp|avif|bmp);base64,/i.test(text);

const hasEscape = (text: string): boolean => text.includes('\\u');

function heldJson(text: string): Json | undefined {
  return /^\s*[[{]/.test(text) || (text.startsWith('"') && hasEscape(text)) ? tryParseJson(text) : undefined;
}

/** Text that holds JSON stays text here, with characters in place of its `\u` escapes. */
function unescaped(text: string): string {
  const held = hasEscape(text) ? heldJson(text) : undefined;
  return held === undefined ? text : stringifyJson(mapJson(held, unescaped));
}

/** The JSON that a text holds, if it holds any, and with no `\u` escape at any depth. */
export function readable(value: Json): Json {
  return mapJson(typeof value === 'string' ? (heldJson(value) ?? value) : value, unescaped);
}

/** What a list or an object holds, and nothing for any other value. */
export const membersOf = (value: Json): Json[] =>
  Array.isArray(value) ? value : isJsonObject(value) ? Object.values(value) : [];
