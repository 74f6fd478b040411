import {
  type AliasedRawBuilder,
  type AnyColumn,
  type InsertQueryBuilder,
  type InsertResult,
  type RawBuilder,
  type Selectable,
  sql,
} from 'kysely';
import { storableText, stringifyJson } from '../lib/json.ts';
import { binaryArray, type Element, type ElementType } from './binary-array.ts';
import type { Database, Tables } from './tables.ts';

interface Encoding {
  sentAs: ElementType;
  encode(value: never): Element;
}

const AS_TEXT: Encoding = { sentAs: 'text', encode: String };
const AS_NUMBER: Encoding = { sentAs: 'float8', encode: Number };
const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

const ENCODINGS = {
  text: AS_TEXT,
  boolean: AS_TEXT,
  timestamptz: AS_TEXT,
  uuid: AS_TEXT,
  integer: AS_NUMBER,
  bigint: AS_NUMBER,
  float8: AS_NUMBER,
  bytea: { sentAs: 'bytea', encode: (bytes: Buffer) => bytes },
  json: { sentAs: 'text', encode: (value: unknown) => stringifyJson(value) },
  'text[]': { sentAs: 'text', encode: (texts: string[]) => `{${texts.map(quoted).join()}}` },
} satisfies Record<string, Encoding>;

type ColumnType = keyof typeof ENCODINGS;
export type ColumnTypes<Row> = Record<keyof Row & string, ColumnType>;

export interface BulkTable<Table extends keyof Tables, Row> {
  columns: (keyof Row & string)[];
  /** Inserts the rows in their order. */
  insert(db: Database, rows: readonly Row[]): InsertQueryBuilder<Tables, Table, InsertResult>;
}

/** A column whose rows all agree is sent as that one value, unless it has to give the number of rows. */
function columnOf(type: ColumnType, values: unknown[], countsRows: boolean): RawBuilder<unknown> {
  const { sentAs, encode }: Encoding = ENCODINGS[type];
  const elements = values.map((value) => (value == null ? null : encode(value as never)));
  const [first = null] = elements;
  if (countsRows || elements.some((element) => element !== first))
    return sql`unnest(${binaryArray(sentAs, elements)}${sql.raw(`::${sentAs}[])::${type}`)}`;
  return sql`${typeof first === 'string' ? storableText(first) : first}${sql.raw(`::${sentAs}::${type}`)}`;
}

/** Sends any number of rows as one array for each column, which costs far less than a parameter for each value. */
export function bulkTable<Table extends keyof Tables, Row extends Partial<Record<keyof Tables[Table], unknown>>>(
  table: Table,
  types: ColumnTypes<Row>,
): BulkTable<Table, Row> {
  const columns = Object.keys(types) as (keyof Row & AnyColumn<Tables, Table>)[];
  return {
    columns,
    insert(db, rows) {
      const given = columns.map((column, i) =>
        columnOf(
          types[column],
          rows.map((row) => row[column]),
          i === 0,
        ),
      );
      return db
        .insertInto(table)
        .columns(columns)
        .expression(sql`select ${sql.join(given)}`);
    },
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
 * The condition for these traces' rows, in a table whose key begins with the trace id. The sum hides the project from
 * the planner. One whose statistics do not know the project yet would take it for small, and read all of its rows.
 */
export function ofTraces(projectId: number, traceIds: readonly string[]): RawBuilder<boolean> {
  const ids = [...new Set(traceIds)];
  // Only an equality sends a query to one shard.
  const named = ids.length === 1 ? sql`trace_id = ${ids[0]}` : sql`trace_id = any(${ids})`;
  return sql`${named} and project_id + 0 = ${projectId}`;
}

/** These traces' rows, to select from. */
export function rowsOfTraces<Table extends keyof Tables>(
  table: Table,
  projectId: number,
  traceIds: readonly string[],
): AliasedRawBuilder<Selectable<Tables[Table]>, Table> {
  return sql<Selectable<Tables[Table]>>`(select * from ${sql.table(table)} where ${ofTraces(projectId, traceIds)})`.as(
    table,
  );
}
