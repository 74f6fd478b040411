import { isJsonObject, type Json, type JsonObject } from '../lib/json.ts';
import { EXPECTATION_NAMES, FIELD_READERS, FieldFault } from './case-fields.ts';
import { looseName } from './records.ts';

/** What a column can become: a field of the case, a variable with the column's name, or nothing. */
export const TARGETS = [...FIELD_READERS.keys(), 'variable', 'ignore'];

const OWN_NAMES = new Map([
  ...[...FIELD_READERS.keys()].map((field) => [looseName(field), field] as const),
  ...EXPECTATION_NAMES.map((field) => [looseName(`expect.${field}`), field] as const),
]);

const OTHER_NAMES = new Map(
  Object.entries({
    id: ['caseid'],
    input: ['question', 'query', 'prompt', 'text', 'message', 'messages'],
    variables: ['vars'],
    tags: ['tag'],
    mustInclude: ['expected', 'expectedoutput', 'expectedanswer'],
  }).flatMap(([field, names]) => names.map((name) => [name, field] as const)),
);

export const CASE_COLUMNS = [...OWN_NAMES.keys(), ...OTHER_NAMES.keys()];

const fieldOf = (target: string): string => (target === 'inputJson' ? 'input' : target);

/** The target of each column, or null where someone has to choose. A name of another tool counts only while its field is free. */
export function mapColumns(
  columns: string[],
  chosen: Record<string, string>,
  others?: string,
): Map<string, string | null> {
  const choices = new Map(Object.entries(chosen).map(([column, target]) => [looseName(column), target]));
  const named = (column: string): string | undefined =>
    Object.hasOwn(chosen, column)
      ? chosen[column]
      : (choices.get(looseName(column)) ?? OWN_NAMES.get(looseName(column)));
  const taken = new Set(columns.map((column) => fieldOf(named(column) ?? '')));
  const guessed = (column: string): string | undefined => {
    const field = OTHER_NAMES.get(looseName(column));
    return field && !taken.has(field) && others !== 'variable' ? field : undefined;
  };
  return new Map(columns.map((column) => [column, named(column) ?? guessed(column) ?? others ?? null]));
}

/** Lists from several columns add up. Anything else can be given once. */
function put(fields: Map<string, Json>, name: string, value: Json): void {
  const earlier = fields.get(name);
  if (earlier === undefined) fields.set(name, value);
  else if (name !== 'input' && Array.isArray(earlier) && Array.isArray(value)) fields.set(name, [...earlier, ...value]);
  else throw new FieldFault(`gives "${name}", which another column has given already.`);
}

/** A record in the shape of a case, not yet validated. Without an input, its variables are the input. */
export function toCaseFields(record: JsonObject, targets: Map<string, string | null>): JsonObject {
  const fields = new Map<string, Json>();
  const expect = new Map<string, Json>();
  const variables = new Map<string, Json>();
  for (const [column, given] of Object.entries(record)) {
    const target = targets.get(column) ?? 'ignore';
    const read = FIELD_READERS.get(target);
    try {
      if (target === 'variable') put(variables, column, given);
      if (!read || given === null) continue;
      const value = read(given);
      const group = target === 'expect' ? expect : target === 'variables' ? variables : undefined;
      if (group && isJsonObject(value)) for (const [name, part] of Object.entries(value)) put(group, name, part);
      if (target !== 'expect') put(EXPECTATION_NAMES.includes(target) ? expect : fields, fieldOf(target), value);
    } catch (error) {
      throw error instanceof FieldFault ? new FieldFault(`${column}: ${error.message}`) : error;
    }
  }
  if (variables.size) {
    fields.delete('variables');
    const hasInputColumn = [...targets.values()].some((target) => fieldOf(target ?? '') === 'input');
    fields.set(hasInputColumn ? 'variables' : 'input', Object.fromEntries(variables));
  }
  return { ...Object.fromEntries(fields), expect: Object.fromEntries(expect) };
}
