import { readRecordsApart } from '../../formats/read-apart.ts';
import { formOf } from '../../formats/read.ts';
import { describeProblems, type FileRecord, looseName, type Problem } from '../../formats/records.ts';
import { JSON_SUFFIX, survivesAsText } from '../../formats/table.ts';
import { mapInTurns, slicesOf } from '../../lib/collections.ts';
import { csvLines } from '../../lib/csv.ts';
import { AppError } from '../../lib/errors.ts';
import { asText, type Json, stringifyJson } from '../../lib/json.ts';
import { type LabelFile, MAX_LABELS, NewLabel, type StoredLabel } from './schemas.ts';

const PROBLEMS_SHOWN = 20;
const LABELS_A_PIECE = 500;
const COLUMNS = [
  'label',
  'labeller',
  'comment',
  'criterion',
  'input',
  'context',
  'output',
  'answerModel',
  'selection',
  'revisedFrom',
  'createdAt',
  'id',
] as const;

const OWN_FIELDS = new Map(Object.keys(NewLabel.shape).map((field) => [looseName(field), field]));
const OTHER_FIELDS = new Map(
  Object.entries({
    input: ['question', 'prompt'],
    output: ['answer', 'response'],
    labeller: ['labeler', 'annotator'],
    criterion: ['rubric'],
  }).flatMap(([field, names]) => names.map((name) => [name, field] as const)),
);
const fieldOf = (column: string): string | undefined =>
  OWN_FIELDS.get(looseName(column)) ?? OTHER_FIELDS.get(looseName(column));

/** No digits: a 1 may be the lowest of five grades. */
const VERDICTS = new Map(
  Object.entries({
    pass: ['pass', 'passed', 'true', 'yes', 'good'],
    fail: ['fail', 'failed', 'false', 'no', 'bad'],
  }).flatMap(([verdict, words]) => words.map((word) => [word, verdict] as const)),
);

function fieldsOf({ fields }: FileRecord): Record<string, Json | undefined> {
  const named = Object.entries(fields).flatMap(([column, value]) => {
    const field = fieldOf(column);
    return field ? [{ field, value, isOwn: OWN_FIELDS.has(looseName(column)) }] : [];
  });
  // Our own name wins over another tool's.
  const given = Object.fromEntries(
    named.sort((a, b) => Number(a.isOwn) - Number(b.isOwn)).map(({ field, value }) => [field, value]),
  );
  const { id, label = null, labeller } = given;
  return {
    ...given,
    // Only an id of our own export means anything here.
    id: NewLabel.shape.id.safeParse(id).success ? id : null,
    label: VERDICTS.get(asText(label).trim().toLowerCase()) ?? label,
    labeller: labeller == null ? null : asText(labeller),
  };
}

export interface ReadLabels {
  labels: NewLabel[];
  whereOf(index: number): string;
  notes: string[];
}

export async function readLabelFile({ name, base64, format }: LabelFile): Promise<ReadLabels> {
  const files = [{ name, bytes: Buffer.from(base64, 'base64') }];
  const { records, problems, notes } = await readRecordsApart({
    files,
    form: format ?? formOf(files),
    listKey: 'labels',
    columns: [...OWN_FIELDS.keys(), ...OTHER_FIELDS.keys()],
  });
  if (records.length > MAX_LABELS)
    throw new AppError('too_large', `A file may hold ${MAX_LABELS.toLocaleString('en')} labels. Split it up.`);

  const faults: Problem[] = [...problems];
  const labels = await mapInTurns(records, (record) => {
    const parsed = NewLabel.safeParse(fieldsOf(record), {
      error: ({ input }) => (input == null ? 'is required' : undefined),
    });
    for (const { path, message } of parsed.error?.issues ?? [])
      faults.push({ where: record.where, message: `${path.join('.')}: ${message}` });
    return parsed.data ?? [];
  });
  if (!records.length && !faults.length)
    faults.push({ where: null, message: 'It holds no label. It needs the columns input, output and label.' });
  if (faults.length)
    throw new AppError(
      'invalid_input',
      `Nothing was saved from ${name}.\n${describeProblems(faults.slice(0, PROBLEMS_SHOWN), faults.length)}`,
    );

  const columns = new Set(records.flatMap(({ fields }) => Object.keys(fields)));
  const skipped = [...columns].filter((column) => !fieldOf(column) && !COLUMNS.some((own) => own === column));
  return {
    labels: labels.flat(),
    whereOf: (index) => records[index]?.where ?? '',
    notes: skipped.length
      ? [...notes, `These columns were not read: ${skipped.slice(0, PROBLEMS_SHOWN).join(', ')}.`]
      : notes,
  };
}

/** Importing the file again changes nothing. */
export function* writeLabels(labels: StoredLabel[], form: 'jsonl' | 'csv'): Generator<string> {
  const columns = COLUMNS.map((name) => ({
    name,
    isPlain: labels.every(({ [name]: value }) => value === null || survivesAsText(value)),
  }));
  if (form === 'csv')
    yield csvLines([columns.map(({ name, isPlain }) => (isPlain ? name : name + JSON_SUFFIX))], { first: true });
  const cellsOf = (label: StoredLabel): Json[] =>
    columns.map(({ name, isPlain }) => (isPlain ? label[name] : stringifyJson(label[name])));
  for (const slice of slicesOf(labels, LABELS_A_PIECE))
    yield form === 'csv' ? csvLines(slice.map(cellsOf)) : slice.map((label) => `${stringifyJson(label)}\n`).join('');
}
