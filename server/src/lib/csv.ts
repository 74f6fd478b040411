import { stringify } from 'csv-stringify/sync';
import { asText, type Json } from './json.ts';

/** With the apostrophes before it, so that a guard can be told from text that has its own. The wide signs count in Numbers. */
const FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
/** What a reader might trim, or a spreadsheet with another list separator might split at. */
const NEEDS_QUOTES = /[\r\n\t;|]|^\s|\s$/;

const guarded = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

/** Takes off the apostrophe that `csvLines` added. */
export const unguarded = (cell: string): string => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);

/**
 * Rows for a spreadsheet. Structures become JSON, and text that would run as a formula gets an apostrophe.
 * The `first` lines of a file carry a byte-order mark, without which Excel does not read UTF-8.
 */
export function csvLines(rows: readonly (readonly unknown[])[], { first = false } = {}): string {
  const cells = rows.map((row) => row.map((value) => (value == null ? '' : guarded(asText(value as Json)))));
  return stringify(cells, { bom: first, record_delimiter: 'windows', quoted_match: NEEDS_QUOTES });
}
