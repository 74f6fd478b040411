import { type SelectQueryBuilder, sql } from 'kysely';
import { z } from 'zod';
import { type Page, type PageQuery, readCursor, toPage } from '../lib/paging.ts';
import { Timestamp } from '../lib/schemas.ts';

const KEY_TYPES = { text: z.string(), time: Timestamp, uuid: z.guid(), integer: z.int32(), bigint: z.int() };

/**
 * The columns that order a list, with their types. Together they must be unique. Each must be
 * selected under its own name, without the table's.
 */
export type SortKey = Record<string, keyof typeof KEY_TYPES>;

/** Reads one page by its sort key, so that a deep page costs what the first does and ties neither repeat nor vanish. */
export async function readPage<Tables, From extends keyof Tables, Row extends object>(
  rows: SelectQueryBuilder<Tables, From, Row>,
  query: PageQuery,
  key: SortKey,
  direction: 'asc' | 'desc',
): Promise<Page<Row>> {
  const columns = Object.keys(key);
  const types = Object.values(key).map((type) => KEY_TYPES[type]) as [z.ZodString];
  const last = readCursor(query, z.tuple(types));
  if (last) {
    const refs = columns.map((column) => sql.ref(column));
    rows = rows.where(sql<boolean>`(${sql.join(refs)}) ${direction === 'asc' ? sql`>` : sql`<`} (${sql.join(last)})`);
  }
  for (const column of columns) rows = rows.orderBy(sql.ref(column), direction);
  const fields = columns.map((column) => column.replace(/.*\./, '') as keyof Row);
  const found = (await rows.limit(query.limit + 1).execute()) as Row[];
  return toPage(found, query, (row) => fields.map((field) => row[field]));
}
