import { z } from 'zod';
import type { ApiClient } from '../../client/api-client.ts';
import type { Page } from '../../lib/paging.ts';
import { PAGE_SIZE } from '../brevity.ts';

export const PAGING = {
  limit: z.int().min(1).max(50).default(PAGE_SIZE),
  cursor: z.string().optional().describe('The nextCursor of the page before'),
};

export const MAX_CHARS = z.int().min(100).max(200_000).default(2000).describe('Where each long field is cut');
export const RAISE_MAX_CHARS = 'raise maxChars';

type Query = Record<string, string | number | boolean | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `${path}?${new URLSearchParams(given as [string, string][])}`;
}

export async function readPage<Item>(
  api: ApiClient,
  path: string,
  query: Query,
  shorten: (item: Item) => object,
): Promise<Page<object>> {
  const { items, nextCursor } = await api.call<Page<Item>>('GET', withQuery(path, query));
  return { items: items.map(shorten), nextCursor };
}
