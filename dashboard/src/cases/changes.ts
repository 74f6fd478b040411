import type { DevCase, Expectations } from '../api/types.ts';
import { asText, type Json, stringifyJson } from '../lib/json.ts';
import { checkLabel } from './expectations.ts';

export interface FieldChange {
  label: string;
  /** Empty where the field was not set. */
  before: string;
  after: string;
}

const describeExpectation = (value: Expectations[keyof Expectations]): string =>
  Array.isArray(value) ? value.map((phrase) => `“${phrase}”`).join(', ') : String(value);

export const describeExpectations = (expect: Expectations): { label: string; value: string }[] =>
  Object.entries(expect)
    .map(([name, value]) => ({ label: checkLabel(name), value: describeExpectation(value) }))
    .filter(({ value }) => value);

function fieldsOf({ input, variables, tags, weight, expect }: DevCase): Map<string, Json> {
  return new Map<string, Json>([
    ['Input', input],
    ['Variables', variables ?? ''],
    ...describeExpectations(expect).map(({ label, value }) => [label, value] as const),
    ['Tags', tags.join(', ')],
    ['Weight', weight],
  ]);
}

export function changesBetween(older: DevCase, newer: DevCase): FieldChange[] {
  const [from, to] = [fieldsOf(older), fieldsOf(newer)];
  return [...new Set([...to.keys(), ...from.keys()])]
    .map((label) => ({ label, before: from.get(label) ?? '', after: to.get(label) ?? '' }))
    .filter(({ before, after }) => stringifyJson(before) !== stringifyJson(after))
    .map(({ label, before, after }) => ({ label, before: asText(before), after: asText(after) }));
}
