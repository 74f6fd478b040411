import { ANY_PLACEHOLDER } from '../ingest/redaction/redactor.ts';
import { isJsonObject, type Json, type JsonObject } from '../lib/json.ts';

// A stored answer has placeholders where the user saw personal data. What they hid cannot be checked.

const PRIVATE_USE = 0xe000;
const PLACEHOLDERS = new RegExp(ANY_PLACEHOLDER, 'g');
/** From a masked "[" to a masked "]". */
const MASKED = '\\uE05B[\\uE02D-\\uE05A\\uE05F-\\uE07A]+\\uE05D';

const shifted = (by: number) => (text: string) =>
  String.fromCharCode(...Array.from(text, (character) => character.charCodeAt(0) + by));

/** Respells placeholders in private-use characters: equal ones stay equal, but "email" is no longer found in one. */
export const masked = (text: string): string => text.replace(PLACEHOLDERS, shifted(PRIVATE_USE));
export const unmasked = (text: string): string => text.replace(new RegExp(MASKED, 'g'), shifted(-PRIVATE_USE));

const ON_TEXT = ['format', 'pattern', 'minLength', 'maxLength', 'enum', 'const'];
const NAMED_SCHEMAS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
/** Without `if` and `not`, where letting more through would make the whole stricter. */
const SCHEMAS = [
  ...['allOf', 'anyOf', 'oneOf', 'then', 'else'],
  ...['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains'],
  ...['additionalProperties', 'unevaluatedProperties', 'propertyNames'],
];

function excusingIn(value: Json): Json {
  return Array.isArray(value) ? value.map(excusingIn) : isJsonObject(value) ? excusingPlaceholders(value) : value;
}

/** The same schema, except that a value with a masked placeholder may have any form and length. */
export function excusingPlaceholders(schema: JsonObject): JsonObject {
  // A redacted number is stored as text.
  const isNumeric = [schema.type].flat().some((type) => type === 'number' || type === 'integer');
  const excusable = isNumeric ? [...ON_TEXT, 'type', 'nullable'] : ON_TEXT;
  const [kept, excused]: [JsonObject, JsonObject] = [{}, {}];
  for (const [keyword, value] of Object.entries(schema)) {
    if (excusable.includes(keyword)) excused[keyword] = value;
    else if (NAMED_SCHEMAS.includes(keyword) && isJsonObject(value))
      kept[keyword] = Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, excusingIn(inner)]));
    else kept[keyword] = SCHEMAS.includes(keyword) ? excusingIn(value) : value;
  }

  // A placeholder may now fit several of the choices, so one that holds one need only fit any.
  const { oneOf, ...rest } = kept;
  const unless = (otherwise: JsonObject, then: JsonObject = {}): JsonObject => ({
    if: { type: 'string', pattern: MASKED },
    then,
    else: otherwise,
  });
  const hasTextChoices = Array.isArray(oneOf) && oneOf.every((choice) => isJsonObject(choice) && !choice.properties);
  const added = [
    ...(Object.keys(excused).length ? [unless(excused)] : []),
    ...(hasTextChoices ? [unless({ oneOf }, { anyOf: oneOf })] : []),
  ];
  if (!added.length) return kept;
  return { ...(hasTextChoices ? rest : kept), allOf: [...(Array.isArray(kept.allOf) ? kept.allOf : []), ...added] };
}
