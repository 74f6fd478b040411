import { Expectations } from '../engine/schemas.ts';
import { ExactNumber, isJsonObject, type Json, type JsonObject, tryParseJson } from '../lib/json.ts';
import { truncate } from '../lib/text.ts';

/** A value that could be read in two ways, or in none. */
export class FieldFault extends Error {}

const isScalar = (value: Json): boolean => typeof value !== 'object' || value instanceof ExactNumber;
const asWord = (value: Json): Json => (isScalar(value) ? String(value) : value);
const asTrimmed = (value: Json): Json => (isScalar(value) ? String(value).trim() : value);

function asJson(value: Json): Json {
  const parsed = typeof value === 'string' ? tryParseJson(value) : value;
  if (parsed === undefined) throw new FieldFault(`${truncate(String(value), 60)} is not JSON.`);
  return parsed;
}

const asNumber =
  (mayBeGrouped: RegExp) =>
  (value: Json): Json => {
    if (typeof value !== 'string') return value;
    const text = value.trim();
    if (mayBeGrouped.test(text))
      throw new FieldFault(`${text} could be a fraction or thousands. Write it as 1.5 or as 1500.`);
    if (/^\+?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?$/i.test(text)) return Number(text.replace(',', '.'));
    throw new FieldFault(`"${truncate(text, 60)}" is not a number such as 2 or 1.5.`);
  };

/** A list, a list as JSON text, or text that is parted by `separator`. */
const asList =
  (separator: RegExp) =>
  (value: Json): Json => {
    if (Array.isArray(value)) return value.map(asWord);
    if (!isScalar(value)) return value;
    const text = String(value).trim();
    if (/^\[\s*["'\]]/.test(text)) {
      const list = tryParseJson(text);
      if (Array.isArray(list)) return list.map(asWord);
      throw new FieldFault(`${truncate(text, 60)} looks like a list but is not JSON. Write it as ["a", "b"].`);
    }
    return text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  };

function asSplit(value: Json): Json {
  const word = asTrimmed(value);
  return typeof word === 'string' ? word.toLowerCase().replace(/^held?[ _]?out$|^hold[ _-]?out$/, 'held-out') : word;
}

type FieldReader = (value: Json) => Json;

/** By the kind of value that each takes, so that a new expectation needs no line here. Phrases may hold commas. */
const EXPECTATION_READERS = new Map<string, FieldReader>(
  Object.entries(Expectations.shape).map(([name, schema]) => [
    name,
    schema.safeParse([]).success
      ? asList(/\n/)
      : schema.safeParse(1).success
        ? asNumber(/^[1-9]\d{0,2}[.,]\d{3}$/)
        : asWord,
  ]),
);

export const EXPECTATION_NAMES = [...EXPECTATION_READERS.keys()];

function asExpectations(value: Json): Json {
  const given = asJson(value);
  if (!isJsonObject(given)) throw new FieldFault('must be an object, such as {"mustInclude": ["refund"]}.');
  const entries = Object.entries(given).filter(([, part]) => part !== null);
  return Object.fromEntries(entries.map(([name, part]) => [name, EXPECTATION_READERS.get(name)?.(part) ?? part]));
}

/** How a value from a file becomes each field of a case. What is still wrong is left for the case's schema to name. */
export const FIELD_READERS = new Map<string, FieldReader>([
  ['id', asWord],
  ['input', (value) => value],
  ['inputJson', asJson],
  ['variables', asJson],
  ['tags', asList(/[,;|\n]/)],
  ['weight', asNumber(/^[1-9]\d{0,2},\d{3}$/)],
  ['split', asSplit],
  ['expect', asExpectations],
  ...EXPECTATION_READERS,
]);

/** A case as files hold it. */
export interface CaseFile {
  id: string;
  input: Json;
  variables?: JsonObject | null;
  tags: string[];
  weight: number;
  split: string;
  expect: Expectations;
}
