import { type RawBuilder, sql } from 'kysely';
import { stringifyJson } from '../lib/json.ts';

export type ColumnTypes<Row> = Record<
  keyof Row & string,
  'text' | 'text[]' | 'json' | 'boolean' | 'integer' | 'bigint' | 'float8' | 'timestamptz' | 'uuid'
>;

export interface BulkShape<Row> {
  columns: (keyof Row & string)[];
  /** A `select` of the rows, in their order. */
  select(rows: readonly Row[]): RawBuilder<never>;
}

/** Sends any number of rows as one JSON parameter, which costs far less than a parameter for each value. */
export function bulkShape<Row>(types: ColumnTypes<Row>): BulkShape<Row> {
  const definition = sql.raw(
    Object.entries<string>(types)
      .map(([column, type]) => `"${column}" ${type}`)
      .join(', '),
  );
  return {
    columns: Object.keys(types) as (keyof Row & string)[],
    select: (rows) => sql`select * from json_to_recordset(${stringifyJson(rows)}) as given(${definition})`,
  };
}

/** For `on conflict do update`: sets each column to the value that was to be inserted. */
export function excluded<Column extends string>(columns: readonly Column[]): Record<Column, RawBuilder<never>> {
  return Object.fromEntries(columns.map((column) => [column, sql.ref(`excluded.${column}`)])) as Record<
    Column,
    RawBuilder<never>
  >;
}

/** `column = any(values)`, with one parameter however many values there are. */
export function isAnyOf(column: string, values: readonly string[]): RawBuilder<boolean> {
  return sql`${sql.ref(column)} = any(${values})`;
}
