import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { AppError } from '../../lib/errors.ts';
import { isJsonObject, type JsonObject } from '../../lib/json.ts';
import { plural } from '../../lib/text.ts';
import { parseJsonLine } from '../python/json.ts';
import { ParseError } from '../python/values.ts';
import { unreadable } from './problems.ts';

export interface Row {
  line: number;
  fields: JsonObject;
}

/** Whole lines, each piece without its last newline. */
async function* piecesOf(file: string): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const unix = (text: string): string => text.replace(/\r\n?/g, '\n');
  let rest = '';
  try {
    for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
      const text = decoder.decode(chunk, { stream: true });
      const end = text.lastIndexOf('\n') + 1;
      if (end) yield unix(rest + text.slice(0, end)).slice(0, -1);
      rest = end ? text.slice(end) : rest + text;
    }
    yield unix(rest + decoder.decode());
  } catch (error) {
    throw unreadable(file, error);
  }
}

/** Throws a ParseError. */
export async function* jsonRows(file: string): AsyncGenerator<Row> {
  let line = 0;
  for await (const piece of piecesOf(file)) {
    for (const text of piece.split('\n')) {
      const fields = parseJsonLine(text, ++line);
      if (isJsonObject(fields)) yield { line, fields };
      else if (fields !== undefined) throw new ParseError(line, 'Each line must be one JSON object.');
    }
  }
}

interface Cells {
  line: number;
  cells: string[];
}

async function* csvCells(file: string, isColumn: (name: string) => boolean): AsyncGenerator<Cells> {
  const [{ parse }, { parse: parseWhole }, table] = await Promise.all([
    import('csv-parse'),
    import('csv-parse/sync'),
    import('../table.ts'),
  ]);
  const pieces = piecesOf(file);
  const first = String((await pieces.next()).value).split('\n');
  // Only the names that the eval itself uses can show another separator, or a title above the header.
  const header = table.findHeader(first.slice(0, table.LINES_SEARCHED_FOR_HEADER), { isColumn });
  const { index = 0, delimiter = ',' } = header?.known ? header : {};
  async function* text(): AsyncGenerator<string> {
    yield first.slice(index).join('\n');
    for await (const piece of pieces) yield `\n${piece}`;
  }

  // A header that is typed as "id, question" shows that a space is part of the separator.
  const ltrim = first[index]?.includes(`${delimiter} `) ?? false;
  const dialect = { delimiter, ltrim, record_delimiter: '\n', relax_column_count: true };
  let line = index + 1;
  function numbered({ record: cells, raw }: { record: string[]; raw: string }): Cells | null {
    // A stray quote, as in 5" disk, is harmless. One that may have swallowed the next rows gets a strict reading.
    if (cells.some((cell) => cell.startsWith('"') && cell.includes('\n'))) parseWhole(raw, dialect);
    const row = { line, cells };
    line += cells.join('').split('\n').length;
    return cells.join('').trim() ? row : null;
  }
  // The library's types do not know what `raw` hands to `on_record`.
  const parser = parse({ ...dialect, relax_quotes: true, raw: true, on_record: numbered as never });
  try {
    yield* pipeline(text, parser, () => {}) as AsyncIterable<Cells>;
  } catch (error) {
    if (error instanceof AppError) throw error;
    // The library's message would quote the cell.
    throw new ParseError(line, `A quote is never closed. ${table.QUOTE_ADVICE}`);
  }
}

/** Every cell is text as it stands, and one that a short row lacks is null. Throws a ParseError. */
export async function* csvRows(file: string, isColumn: (name: string) => boolean): AsyncGenerator<Row> {
  let header: string[] | undefined;
  for await (const { line, cells } of csvCells(file, isColumn)) {
    const trimmed = cells.map((cell) => cell.trim());
    if (!header) {
      header = trimmed;
      const twice = trimmed.find((name, place) => name && trimmed.indexOf(name) < place);
      if (twice) throw new ParseError(line, `Two columns are named "${twice}". Rename or remove one.`);
      continue;
    }
    const width = cells.findLastIndex(Boolean) + 1;
    if (width > header.length || (cells.length === 1 && header.filter(Boolean).length > 2)) {
      const advice = 'A cell that holds the separator or a line break needs quotes.';
      throw new ParseError(
        line,
        `This row has ${plural(width, 'cell')}, and the header has ${header.length}. ${advice}`,
      );
    }
    // Files that were joined repeat their header.
    if (header.length > 1 && header.every((name, place) => trimmed[place] === name)) continue;
    yield {
      line,
      fields: Object.fromEntries(header.flatMap((name, place) => (name ? [[name, cells[place] ?? null]] : []))),
    };
  }
}
