import { z } from 'zod';
import { AppError } from './errors.ts';
import { tryParseJson } from './json.ts';

export const PageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z.string().optional(),
});
export type PageQuery = z.infer<typeof PageQuery>;

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

/** The sort key of the last row of the previous page. */
export function readCursor<Key>({ cursor }: PageQuery, key: z.ZodType<Key>): Key | undefined {
  if (!cursor) return undefined;
  const parsed = key.safeParse(tryParseJson(Buffer.from(cursor, 'base64url').toString()));
  if (!parsed.success)
    throw new AppError('invalid_input', 'cursor: pass the nextCursor of the previous page unchanged.');
  return parsed.data;
}

/** Takes up to `limit + 1` rows. The extra one only shows that another page exists. */
export function toPage<Row>(rows: Row[], { limit }: PageQuery, keyOf: (row: Row) => unknown): Page<Row> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, nextCursor: last ? Buffer.from(JSON.stringify(keyOf(last))).toString('base64url') : null };
}
