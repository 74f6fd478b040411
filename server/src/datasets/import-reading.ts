import { FieldFault } from '../formats/case-fields.ts';
import { CASE_COLUMNS, mapColumns, toCaseFields } from '../formats/case-mapping.ts';
import { readRecordsApart } from '../formats/read-apart.ts';
import { formOf } from '../formats/read.ts';
import { type FileRecord, looseName, type Records } from '../formats/records.ts';
import { mapInTurns } from '../lib/collections.ts';
import { AppError } from '../lib/errors.ts';
import { canonicalJson, type Json } from '../lib/json.ts';
import { describeIssues } from '../lib/schemas.ts';
import { plural } from '../lib/text.ts';
import type { Import, ImportPreview } from './import-schemas.ts';
import { EvalCase } from './schemas.ts';

const MAX_COLUMNS = 1000;
const FiledCase = EvalCase.partial({ id: true });

type Located = ImportPreview['sample'][number];

export interface Reading extends Pick<ImportPreview, 'format' | 'columns' | 'problems' | 'notes'> {
  cases: Located[];
}

function columnsOf(found: Records, { mapping, otherColumns }: Import): ImportPreview['columns'] {
  const first = new Map<string, { where: string; example: Json }>();
  for (const { where, fields } of found.records) {
    for (const [name, value] of Object.entries(fields))
      if (!first.has(name)) first.set(name, { where, example: value });
  }
  if (first.size > MAX_COLUMNS)
    throw new AppError('too_large', `The cases have more than ${MAX_COLUMNS} different fields.`);
  const present = new Set([...first.keys()].map(looseName));
  for (const name of Object.keys(mapping))
    if (!present.has(looseName(name)))
      found.refuse(null, `The mapping names "${name}", and no case has a value in such a column.`);

  const targets = mapColumns([...first.keys()], mapping, otherColumns);
  return [...first].map(([name, { where, example }]) => {
    const target = targets.get(name) ?? null;
    // A misspelt expectation that was dropped in silence would leave cases that check nothing.
    if (!target)
      found.refuse(where, `"${name}" is not a field of a case. Map it to one, make it a variable, or ignore it.`);
    return { name, target, example };
  });
}

/** A row that repeats another in full is left out, since it would only count twice. */
async function withoutRepeats(cases: Located[], found: Records): Promise<Located[]> {
  const seen = new Map<string, Located>();
  let repeats = 0;
  const content = (item: Located): string => canonicalJson({ ...item, where: null });
  await mapInTurns(cases, (item) => {
    const { id, input, variables = null, expect, where } = item;
    const key = id === undefined ? canonicalJson([input, variables, expect]) : `id ${id}`;
    const first = seen.get(key);
    if (!first) seen.set(key, item);
    else if (content(first) === content(item)) repeats++;
    else if (id === undefined)
      found.refuse(where, `has the input and expectations of ${first.where}. Remove one, or give them ids.`);
    else found.refuse(where, `id: "${id}" is also the id of ${first.where}.`);
  });
  if (repeats) found.notes.push(`Skipped ${plural(repeats, 'exact repeat')} of an earlier case.`);
  return [...seen.values()];
}

/** The cases in an import's files, and everything that is wrong with them. */
export async function readImport(request: Import): Promise<Reading> {
  const files = request.files.map((file) => ({
    name: file.name,
    bytes: 'text' in file ? Buffer.from(file.text) : Buffer.from(file.base64, 'base64'),
  }));
  const format = request.format ?? formOf(files);
  const known = [...CASE_COLUMNS, ...Object.keys(request.mapping)];
  const found = await readRecordsApart({ files, form: format, listKey: 'cases', columns: known });
  if (!found.records.length && !found.problems.length)
    found.refuse(null, 'No case was found. A table needs a header, and rows under it.');

  const columns = columnsOf(found, request);
  const targets = new Map(columns.map(({ name, target }) => [name, target]));
  const hasInput = columns.some(({ target }) => /^(?:input|variable)/.test(target ?? ''));
  if (!hasInput && found.records.length)
    found.refuse(null, 'No column is the input. Name one "input", or map one to it.');

  function toCase({ where, fields, name }: FileRecord): Located[] {
    try {
      const given = toCaseFields(fields, targets);
      const tags = [given.tags ?? []].flat();
      const parsed = FiledCase.safeParse({
        id: name,
        split: request.split,
        ...given,
        tags: [...tags, ...request.tags.filter((tag) => !tags.includes(tag))],
      });
      if (parsed.success) return [{ ...parsed.data, where }];
      found.refuse(where, `${describeIssues(parsed.error)}.`);
    } catch (error) {
      if (!(error instanceof FieldFault)) throw error;
      found.refuse(where, error.message);
    }
    return [];
  }

  const cases = hasInput ? await withoutRepeats((await mapInTurns(found.records, toCase)).flat(), found) : [];
  return { format, columns, cases, problems: found.problems, notes: found.notes };
}
