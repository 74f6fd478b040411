import { ExactNumber, type Json, type JsonObject, storableText } from '../../lib/json.ts';
import { MAX_NESTING } from '../../lib/schemas.ts';

// Both encodings are read by the same code, so nothing is assumed of a field's type.

export type Fields = Record<string, unknown>;

/** Why one span or log record cannot be stored. */
export class Unreadable extends Error {}

const YEAR_2200_NANOS = 7258118400n * 10n ** 9n;

export const fieldsOf = (value: unknown): Fields =>
  typeof value === 'object' && value !== null ? (value as Fields) : {};
export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);
export const textOf = (value: unknown): string => (typeof value === 'string' ? storableText(value) : '');
const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Null for an id that is absent or all zero. */
export function idOf(fields: Fields, name: string, digits: 16 | 32): string | null {
  const given = fields[name];
  // protobufjs gives an empty array for absent bytes.
  const hex = given instanceof Uint8Array ? bufferOf(given).toString('hex') : String(given ?? '').toLowerCase();
  if (/^0*$/.test(hex)) return null;
  if (hex.length === digits && /^[\da-f]+$/.test(hex)) return hex;
  throw new Unreadable(`${name}: must be ${digits / 2} bytes, which in JSON are ${digits} hex digits`);
}

/** 0 where it is absent. */
export function nanosOf(fields: Fields, name: string): bigint {
  const digits = String(fields[name] ?? 0);
  if (/^\d{1,20}$/.test(digits) && BigInt(digits) < YEAR_2200_NANOS) return BigInt(digits);
  throw new Unreadable(`${name}: must be nanoseconds since 1970, and before 2200`);
}

function integerOf(value: unknown): Json {
  const digits = String(value);
  if (!/^-?(0|[1-9]\d*)$/.test(digits)) return storableText(digits);
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : new ExactNumber(digits);
}

/** JSON has no NaN and no infinity, so they are kept as text. */
function doubleOf(value: unknown): Json {
  const number = Number(String(value));
  return Number.isFinite(number) ? number : storableText(String(value));
}

export function valueOf(given: unknown, depth = 0): Json {
  if (depth > MAX_NESTING - 2) throw new Unreadable(`an attribute nests deeper than ${MAX_NESTING - 2} levels`);
  const fields = fieldsOf(given);
  // A decoded message inherits a default for each field, so only its own count.
  for (const name of Object.keys(fields)) {
    const value = fields[name];
    if (value === null) continue;
    if (name === 'stringValue') return storableText(String(value));
    if (name === 'intValue') return integerOf(value);
    if (name === 'doubleValue') return doubleOf(value);
    if (name === 'boolValue') return value === true;
    if (name === 'arrayValue') return listOf(fieldsOf(value).values).map((item) => valueOf(item, depth + 1));
    if (name === 'kvlistValue') return objectOf(fieldsOf(value).values, depth + 1);
    if (name === 'bytesValue') return value instanceof Uint8Array ? bufferOf(value).toString('base64') : textOf(value);
  }
  return null;
}

export function pairsOf(pairs: unknown, depth = 0): [string, Json][] {
  return listOf(pairs).map(({ key, value }) => [textOf(key), valueOf(value, depth)]);
}

export const objectOf = (pairs: unknown, depth = 0): JsonObject => Object.fromEntries(pairsOf(pairs, depth));
