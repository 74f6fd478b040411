import { ScorerSpec } from '../../engine/scorers/schemas.ts';
import { messageOf } from '../../lib/errors.ts';
import { asText, isJsonObject, type Json, type JsonObject, tryParseJson } from '../../lib/json.ts';

const PREFIXED = /^(contains|not_contains|equals|matches)\s*:(.*)$/is;
const TEXT_SCORERS: Record<string, string> = { contains: 'contains', not_contains: 'not-contains', equals: 'exact' };

/** A criterion that cannot be checked. The message reads on from "criterion". */
export class BadCriterion extends Error {}

function regexCheck(written: string): JsonObject {
  const [, pattern = written, js_flags = ''] = /^\/(.+)\/([a-z]*)$/s.exec(written) ?? [];
  try {
    new RegExp(pattern, js_flags);
  } catch (error) {
    throw new BadCriterion(`is not a regex of JavaScript's: ${messageOf(error)}.`);
  }
  return { type: 'regex', pattern, js_flags };
}

function exactCheck(text: string): JsonObject {
  if (text.toLowerCase() === 'json') return { type: 'json-valid', strict: true };
  const [, prefix = 'contains', rest = text] = PREFIXED.exec(text) ?? [];
  const value = rest.trim();
  // Every output would contain it.
  if (!value && prefix.toLowerCase() !== 'equals') throw new BadCriterion(`has nothing after "${prefix}:".`);
  const type = TEXT_SCORERS[prefix.toLowerCase()];
  return type ? { type, value, case_sensitive: false } : regexCheck(value);
}

/** Without quotes, `contains: refund` on a line of its own is a map to YAML. */
function textOf(criterion: Json): string {
  const [entry, ...others] = isJsonObject(criterion) ? Object.entries(criterion) : [];
  const written = entry && !others.length ? (entry[1] ?? '') : criterion;
  if (written === null || Array.isArray(written) || isJsonObject(written))
    throw new BadCriterion('must be one line of text. Put it in quotes.');
  const text = `${entry ? `${entry[0]}: ` : ''}${asText(written)}`.trim();
  if (!text) throw new BadCriterion('cannot be empty.');
  return text;
}

export const CASE_TYPES = ['judge', 'exact', 'regex', 'json_schema'] as const;

/** `judge` is the scorer for sentences, less its criterion. */
export function scorerFor(type: (typeof CASE_TYPES)[number], criterion: Json, judge: JsonObject): ScorerSpec {
  if (type === 'json_schema') {
    const schema = typeof criterion === 'string' ? tryParseJson(criterion) : criterion;
    if (!isJsonObject(schema)) throw new BadCriterion('must be a JSON Schema.');
    return ScorerSpec.parse({ type: 'json-schema', schema });
  }
  const text = textOf(criterion);
  if (type === 'judge') return ScorerSpec.parse({ ...judge, criterion: text });
  return ScorerSpec.parse(type === 'regex' ? regexCheck(text) : exactCheck(text));
}
