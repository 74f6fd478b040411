import {
  type AliasedRawBuilder,
  type AnyColumn,
  type InsertQueryBuilder,
  type InsertResult,
  type RawBuilder,
  type Selectable,
  sql,
} from 'kysely';
import { stringifyJson } from '../lib/json.ts';
import type { Database, Tables } from './tables.ts';

export type ColumnTypes<Row> = Record<
  keyof Row & string,
  'text' | 'text[]' | 'json' | 'boolean' | 'integer' | 'bigint' | 'float8' | 'timestamptz' | 'uuid' | 'tsvector'
>;

export interface BulkTable<Table extends keyof Tables, Row> {
  columns: (keyof Row & string)[];
  /** Inserts the rows in their order. */
  insert(db: Database, rows: readonly Row[]): InsertQueryBuilder<Tables, Table, InsertResult>;
}

/** Sends any number of rows as one JSON parameter, which costs far less than a parameter for each value. */
export function bulkTable<Table extends keyof Tables, Row extends Partial<Record<keyof Tables[Table], unknown>>>(
  table: Table,
  types: ColumnTypes<Row>,
): BulkTable<Table, Row> {
  const columns = Object.keys(types) as (keyof Row & AnyColumn<Tables, Table>)[];
  const definition = sql.raw(columns.map((column) => `"${column}" ${types[column]}`).join(', '));
  return {
    columns,
    insert: (db, rows) =>
      db
        .insertInto(table)
        .columns(columns)
        .expression(sql`select * from json_to_recordset(${stringifyJson(rows)}) as given(${definition})`),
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

/**
 * These traces' rows, to select from. It is one lookup for each trace. With `isAnyOf`, a planner whose statistics
 * do not know the project yet takes it for small, and reads all of its rows.
 */
export function rowsOfTraces<Table extends keyof Tables>(
  table: Table,
  projectId: number,
  traceIds: readonly string[],
): AliasedRawBuilder<Selectable<Tables[Table]>, Table> {
  return sql<Selectable<Tables[Table]>>`(
    select found.* from unnest(${[...new Set(traceIds)]}::text[]) as wanted(id) cross join lateral (
      select * from ${sql.table(table)} where project_id = ${projectId} and trace_id = wanted.id offset 0
    ) as found
  )`.as(table);
}
