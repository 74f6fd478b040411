import { stringify } from 'csv-stringify/sync';
import { asText, type Json } from './json.ts';

/**
 * Rows for a spreadsheet. Structures become JSON, and text that would run as a formula gets an apostrophe.
 * The `first` lines of a file carry a byte-order mark, without which Excel does not read UTF-8.
 */
export function csvLines(rows: readonly (readonly unknown[])[], { first = false } = {}): string {
  const cells = rows.map((row) => row.map((value) => (value == null ? '' : asText(value as Json))));
  return stringify(cells, { bom: first, escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\r\n]/ });
}
