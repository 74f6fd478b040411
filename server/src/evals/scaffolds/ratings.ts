import { readFile } from 'node:fs/promises';
import { formOfName } from '../../formats/forms.ts';
import { readRecords } from '../../formats/read.ts';
import { amongNames, describeProblems, looseName } from '../../formats/records.ts';
import { AppError, messageOf } from '../../lib/errors.ts';
import { asText, type Json, type JsonObject } from '../../lib/json.ts';

export type Rating = number | boolean | string;

const ID_COLUMNS = ['case_id', 'id'];
const RATING_COLUMNS = ['human_label', 'label', 'rating', 'score'];
const PROBLEMS_SHOWN = 10;

const isColumn = amongNames([...ID_COLUMNS, ...RATING_COLUMNS]);

function firstFilled(fields: JsonObject, columns: string[]): Json | undefined {
  const byName = new Map(Object.entries(fields).map(([name, value]) => [looseName(name), value]));
  return columns.map((name) => byName.get(looseName(name))).find((value) => value != null && value !== '');
}

/** Every cell of a table is text, and the agreement scorer tells numbers and booleans from it. */
function asRating(value: Json): Rating {
  const text = asText(value).normalize('NFKC').trim().toLowerCase();
  if (/^[+-]?\d+([.,]\d+)?(e[+-]?\d{1,2})?$/.test(text)) return Number(text.replace(',', '.'));
  return text === 'true' || text === 'false' ? text === 'true' : text;
}

/** People's ratings, by case id. */
export async function readRatings(path: string): Promise<Map<string, Rating>> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new AppError('invalid_input', `--labels: ${messageOf(error)}`);
  });
  const found = readRecords([{ name: path, bytes }], formOfName(path) ?? 'jsonl', { listKey: 'labels', isColumn });
  const ratings = new Map<string, Rating>();
  const firstOfKind = new Map<boolean, { where: string; rating: Rating }>();
  for (const { where, fields } of found.records) {
    const [id, given] = [firstFilled(fields, ID_COLUMNS), firstFilled(fields, RATING_COLUMNS)];
    if (id === undefined) found.refuse(where, 'needs a case_id or an id.');
    else if (given === undefined) found.refuse(where, `needs a rating, under one of: ${RATING_COLUMNS.join(', ')}.`);
    else if ((ratings.get(asText(id)) ?? asRating(given)) !== asRating(given))
      found.refuse(where, `rates "${asText(id)}" again, and differently. Keep one rating.`);
    else {
      const rating = asRating(given);
      ratings.set(asText(id), rating);
      if (!firstOfKind.has(typeof rating === 'string')) firstOfKind.set(typeof rating === 'string', { where, rating });
    }
  }
  // An "n/a" or a spreadsheet's error among numbers would count as a rating that no judge agrees with.
  const [word, other] = [firstOfKind.get(true), firstOfKind.get(false)];
  if (word && typeof other?.rating === 'number')
    found.refuse(
      word.where,
      `"${word.rating}" is no number, and ${other.where} has one. Remove the row, or rate it alike.`,
    );
  const { problems } = found;
  if (problems.length)
    throw new AppError(
      'invalid_input',
      `${path}:\n${describeProblems(problems.slice(0, PROBLEMS_SHOWN), problems.length)}`,
    );
  if (!ratings.size) throw new AppError('invalid_input', `${path} holds no ratings.`);
  return ratings;
}
