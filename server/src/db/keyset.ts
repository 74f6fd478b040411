import { type SelectQueryBuilder, sql } from 'kysely';
import { z } from 'zod';
import { AppError } from '../lib/errors.ts';
import { tryParseJson } from '../lib/json.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { Timestamp } from '../lib/schemas.ts';
import type { Database } from './tables.ts';

const KEY_TYPES = { text: z.string(), time: Timestamp, uuid: z.guid(), integer: z.int32(), bigint: z.int() };

/**
 * The columns that order a list, with their types. Together they must be unique. Each must be
 * selected under its own name, without the table's.
 */
export type SortKey = Record<string, keyof typeof KEY_TYPES>;

/** A cursor is the sort key of the last row of the previous page. */
export function readCursor(cursor: string, key: SortKey): unknown[] {
  const types = Object.values(key).map((type) => KEY_TYPES[type]) as [z.ZodString];
  const parsed = z.tuple(types).safeParse(tryParseJson(Buffer.from(cursor, 'base64url').toString()));
  if (parsed.success) return parsed.data;
  throw new AppError('invalid_input', 'cursor: pass the nextCursor of the previous page unchanged.');
}

/** Reads one page by its sort key, so that a deep page costs what the first does and ties neither repeat nor vanish. */
export async function readPage<Tables, From extends keyof Tables, Row extends object>(
  rows: SelectQueryBuilder<Tables, From, Row>,
  query: PageQuery,
  key: SortKey,
  direction: 'asc' | 'desc',
): Promise<Page<Row>> {
  const columns = Object.keys(key);
  if (query.cursor) {
    const last = readCursor(query.cursor, key);
    const refs = columns.map((column) => sql.ref(column));
    rows = rows.where(sql<boolean>`(${sql.join(refs)}) ${direction === 'asc' ? sql`>` : sql`<`} (${sql.join(last)})`);
  }
  for (const column of columns) rows = rows.orderBy(sql.ref(column), direction);
  // The extra row only shows that another page exists.
  const found = (await rows.limit(query.limit + 1).execute()) as Row[];
  const items = found.slice(0, query.limit);
  const last = found.length > items.length ? items.at(-1) : undefined;
  const lastKey = last && columns.map((column) => last[column.replace(/.*\./, '') as keyof Row]);
  return { items, nextCursor: lastKey ? Buffer.from(JSON.stringify(lastKey)).toString('base64url') : null };
}

/** Pages rows that are already at hand. The database orders their keys, so cursors work as they do in `readPage`. */
export async function pageAmong<Row extends object>(
  db: Database,
  rows: readonly Row[],
  query: PageQuery,
  key: Record<string, 'text' | 'time'>,
  direction: 'asc' | 'desc',
): Promise<Page<Row>> {
  const columns = Object.entries(key).map(([column, type]) => {
    const values = rows.map((row) => row[column as keyof Row]);
    const typed = type === 'time' ? sql`unnest(${values}::timestamptz[])` : sql`unnest(${values}::text[]) collate "C"`;
    return sql`${typed} as ${sql.ref(column)}`;
  });
  const keys = sql<{
    place: number;
  }>`(select generate_series(0, ${rows.length - 1}::integer) as place, ${sql.join(columns)})`;
  const { items, nextCursor } = await readPage(db.selectFrom(keys.as('keys')).selectAll(), query, key, direction);
  return { items: items.map(({ place }) => rows[place] as Row), nextCursor };
}
