import { CsvError, type Options, parse } from 'csv-parse/sync';
import { unguarded } from '../lib/csv.ts';
import { type Json, tryParseJson } from '../lib/json.ts';
import { plural, truncate } from '../lib/text.ts';
import { atLine, looseName, type ReadOptions, Records, refuseTooMany } from './records.ts';

const DELIMITERS = [',', ';', '\t', '|'];
export const LINES_SEARCHED_FOR_HEADER = 20;
const MAX_COLUMNS = 1000;
const DIALECT: Options = { trim: true, relax_column_count: true, record_delimiter: '\n' };

/** A header that ends so says that its cells are JSON. No other cell is ever taken for anything but text. */
export const JSON_SUFFIX = ' (JSON)';
const withoutSuffix = (header: string): string => header.replace(/\(json\)$/i, '').trim();

/** Reading drops an empty cell and a carriage return. A spreadsheet would drop the zeros of 007 or round a long number. */
export const survivesAsText = (value: Json): boolean =>
  typeof value === 'string' && !/^$|\r|^0\d+$|^\d{12,}$/.test(value);

interface Candidate {
  index: number;
  delimiter: string;
  filled: number;
  known: number;
}

function asHeader(line: string, index: number, { isColumn }: Pick<ReadOptions, 'isColumn'>): Candidate {
  const readings = DELIMITERS.map((delimiter) => {
    const cells = line
      .split(delimiter, MAX_COLUMNS)
      .map((cell) => withoutSuffix(cell.replaceAll('"', '').trim()))
      .filter(looseName);
    return { index, delimiter, filled: cells.length, known: cells.filter(isColumn).length };
  });
  return readings.reduce((best, next) => ((next.known - best.known || next.filled - best.filled) > 0 ? next : best));
}

/** The line that names the most known columns, if only narrower ones stand above it. Else the first as wide as the next. */
export function findHeader(lines: string[], options: Pick<ReadOptions, 'isColumn'>): Candidate | undefined {
  const candidates = lines.map((line, index) => asHeader(line, index, options)).filter(({ filled }) => filled);
  const [named] = candidates.toSorted((a, b) => b.known - a.known);
  const isTitle = ({ index }: Candidate, { delimiter, filled }: Candidate): boolean =>
    (lines[index] ?? '').split(delimiter, MAX_COLUMNS).filter(looseName).length < Math.max(filled, 2);
  const hasOnlyTitlesAbove = (header: Candidate): boolean =>
    candidates.every((line) => line.index >= header.index || isTitle(line, header));
  if (named?.known && hasOnlyTitlesAbove(named)) return named;
  return candidates.find((line) => line.filled > 1 && hasOnlyTitlesAbove(line)) ?? candidates[0];
}

export const QUOTE_ADVICE = 'Put the whole cell in quotes, and double each quote inside it.';

interface Row {
  line: number;
  cells: string[];
}

function splitRows(text: string, { index, delimiter }: Candidate, found: Records): Row[] {
  const rows: Row[] = [];
  let line = index + 1;
  let textLines: string[] | undefined;
  try {
    parse(text, {
      ...DIALECT,
      delimiter,
      relax_quotes: true,
      on_record(cells: string[], { lines }) {
        // A stray quote, as in 5" disk, is harmless. One that may have swallowed the next rows gets a strict reading.
        if (cells.some((cell) => cell.startsWith('"') && cell.includes('\n')))
          parse((textLines ??= text.split('\n')).slice(line - index - 1, lines).join('\n'), { ...DIALECT, delimiter });
        if (cells.some(Boolean)) rows.push({ line, cells });
        refuseTooMany(rows.length - 1);
        line = index + lines + 1;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const fault = error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'A quote is never closed.' : 'A quote stands inside a cell.';
    found.refuse(atLine(line), `${fault} ${QUOTE_ADVICE}`);
  }
  return rows;
}

function refuseBadHeader({ line }: Row, names: string[], found: Records): void {
  if (names.length > MAX_COLUMNS) return found.refuse(atLine(line), `has more than ${MAX_COLUMNS} columns.`);
  const repeated = names.find((name, position) => names.indexOf(name) < position);
  if (repeated) found.refuse(atLine(line), `Two columns are named "${repeated}". Rename or remove one.`);
}

/** CSV with a header, parted by commas, semicolons, tabs or bars. An empty cell is a field that is not there. */
export function readTable(source: string, options: ReadOptions): Records {
  const found = new Records();
  const text = source.replace(/\r\n?/g, '\n');
  const lines = text.split('\n', LINES_SEARCHED_FOR_HEADER);
  const start = findHeader(lines, options);
  if (!start) return found;
  const above = lines.slice(0, start.index);
  if (above.some(looseName))
    found.notes.push(`The header is on line ${start.index + 1}. What stands above it was skipped.`);

  const [header, ...rows] = splitRows(text.slice(above.join('').length + above.length), start, found);
  if (!header) return found;
  const headers = header.cells.map((cell) => unguarded(cell).trim());
  const names = headers.map((cell, position) => withoutSuffix(cell) || `column ${position + 1}`);
  const holdsJson = headers.map((cell) => withoutSuffix(cell) !== cell);
  refuseBadHeader(header, names, found);

  function readRow({ line, cells }: Row): void {
    const width = cells.findLastIndex(Boolean) + 1;
    // A lone cell is a footer or a stray line break, where a row that is only a little short has lost its empty end.
    if (width > names.length || (cells.length === 1 && headers.filter(Boolean).length > 1)) {
      const advice = 'A cell that holds the separator or a line break needs quotes.';
      return found.refuse(atLine(line), `has ${plural(width, 'cell')}, and the header has ${names.length}. ${advice}`);
    }
    const fields: [string, Json][] = [];
    for (const [position, cell] of cells.entries()) {
      if (!cell) continue;
      const name = names[position] ?? '';
      const value = holdsJson[position] ? tryParseJson(unguarded(cell)) : unguarded(cell);
      if (value === undefined)
        return found.refuse(
          atLine(line),
          `${name}: ${truncate(cell, 60)} is not JSON, as its header says. Text needs double quotes there.`,
        );
      fields.push([name, value]);
    }
    found.add(atLine(line), Object.fromEntries(fields));
  }

  // Files that were joined repeat their header.
  const repeatsHeader = ({ cells }: Row): boolean =>
    names.length > 1 && header.cells.every((cell, position) => cells[position] === cell);
  for (const row of rows) if (!repeatsHeader(row)) readRow(row);
  return found;
}
