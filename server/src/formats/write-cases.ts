import { slicesOf } from '../lib/collections.ts';
import { csvLines } from '../lib/csv.ts';
import { canonicalJson, type Json, type JsonObject, stringifyJson } from '../lib/json.ts';
import { type CaseFile, EXPECTATION_NAMES, FIELD_READERS, FieldFault } from './case-fields.ts';
import { caseFile } from './case-folder.ts';
import type { Form } from './forms.ts';
import { JSON_SUFFIX, survivesAsText } from './table.ts';
import { yamlItem } from './yaml.ts';
import { zip } from './zip.ts';

const CASES_A_PIECE = 500;
const COLUMNS = ['id', 'input', 'variables', 'tags', 'weight', 'split', ...EXPECTATION_NAMES];

/** In one order, and without what goes without saying. */
const tidy = ({ id, input, variables, tags, weight, split, expect }: CaseFile): JsonObject & { id: string } => ({
  id,
  input,
  ...(variables && { variables }),
  ...(tags.length > 0 && { tags }),
  ...(weight !== 1 && { weight }),
  split,
  expect: expect as JsonObject,
});

function plainCell(column: string, value: Json): string {
  if (column === 'input' || !Array.isArray(value)) return typeof value === 'string' ? value : stringifyJson(value);
  return value.join(column === 'tags' ? ', ' : '\n');
}

function readsBack(column: string, value: Json): boolean {
  const cell = plainCell(column, value);
  if (!survivesAsText(cell)) return false;
  try {
    const read = FIELD_READERS.get(column)?.(cell);
    return read === value || canonicalJson(read) === canonicalJson(value);
  } catch (error) {
    if (error instanceof FieldFault) return false;
    throw error;
  }
}

/** A column is plain text if every cell of it reads back as it was, and else it is JSON throughout. */
function* asTable(cases: JsonObject[]): Generator<string> {
  const rows = cases.map((item): JsonObject => ({ ...item, ...(item.expect as JsonObject) }));
  const columns = COLUMNS.filter((name) => !rows.length || rows.some((row) => name in row)).map((name) => ({
    name,
    isPlain: rows.every(({ [name]: value }) => value === undefined || readsBack(name, value)),
  }));
  yield csvLines([columns.map(({ name, isPlain }) => (isPlain ? name : name + JSON_SUFFIX))], { first: true });
  const cellsOf = (row: JsonObject): string[] =>
    columns.map(({ name, isPlain }) => {
      const value = row[name];
      return value === undefined ? '' : isPlain ? plainCell(name, value) : stringifyJson(value);
    });
  for (const slice of slicesOf(rows, CASES_A_PIECE)) yield csvLines(slice.map(cellsOf));
}

function* joined(
  cases: JsonObject[],
  write: (item: JsonObject) => string,
  between = '',
  [open, close] = ['', ''],
): Generator<string> {
  for (const [position, slice] of slicesOf(cases, CASES_A_PIECE).entries())
    yield (position ? between : open) + slice.map(write).join(between);
  yield close;
}

/** The pieces of one file. Reading it gives the same cases again. */
export function writeCases(given: CaseFile[], form: Form): Iterable<string | Uint8Array> {
  const cases = given.map(tidy);
  if (form === 'folder') return [zip(cases.map(caseFile))];
  if (form === 'csv') return asTable(cases);
  if (form === 'jsonl') return joined(cases, (item) => `${stringifyJson(item)}\n`);
  if (!cases.length) return ['[]\n'];
  if (form === 'yaml') return joined(cases, yamlItem);
  return joined(cases, (item) => stringifyJson([item], 2).slice(2, -2), ',\n', ['[\n', '\n]\n']);
}
