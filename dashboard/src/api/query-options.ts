import type { CreateInfiniteQueryOptions, CreateQueryOptions, QueryKey } from '@tanstack/svelte-query';
import { session } from '../app/session.svelte.ts';
import { type Params, withParams } from '../lib/url.ts';
import { request } from './client.ts';
import type { Page } from './types.ts';

export type One<Data> = CreateQueryOptions<Data, Error, Data, QueryKey> & { initialData?: undefined };
export type Paged<Item> = CreateInfiniteQueryOptions<Page<Item>, Error, Item[], QueryKey, string | undefined> & {
  initialData?: undefined;
};

/** `pollWhile` reads the value again for as long as it holds. */
export function one<Data>(path: string, pollWhile?: (data: Data) => boolean): One<Data> {
  const { projectId } = session;
  return {
    queryKey: [projectId, path],
    queryFn: () => request<Data>('GET', path, { projectId }),
    refetchInterval: ({ state: { data } }) => data !== undefined && !!pollWhile?.(data) && 1000,
  };
}

/** A question too large for an address. It changes nothing. */
export function posted<Data>(path: string, body: unknown): One<Data> {
  const { projectId } = session;
  return { queryKey: [projectId, path, body], queryFn: () => request<Data>('POST', path, { body, projectId }) };
}

/** A list that grows a page at a time. */
export function paged<Item>(path: string, params: Params = {}, pollWhile?: (items: Item[]) => boolean): Paged<Item> {
  const { projectId } = session;
  const itemsOf = ({ pages }: { pages: Page<Item>[] }): Item[] => pages.flatMap((page) => page.items);
  return {
    queryKey: [projectId, path, params],
    queryFn: ({ pageParam: cursor }) =>
      request<Page<Item>>('GET', withParams(path, { ...params, cursor }), { projectId }),
    initialPageParam: undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: itemsOf,
    refetchInterval: ({ state: { data } }) => !!data && !!pollWhile?.(itemsOf(data)) && 2000,
  };
}

/** Every page of a list, for one that fills a menu. */
export function whole<Item>(path: string, params: Params = {}): One<Item[]> {
  const { projectId } = session;
  return {
    queryKey: [projectId, path, params, 'whole'],
    queryFn: async () => {
      const items: Item[] = [];
      let cursor: string | undefined;
      do {
        const url = withParams(path, { ...params, limit: '1000', cursor });
        const page = await request<Page<Item>>('GET', url, { projectId });
        items.push(...page.items);
        cursor = page.nextCursor ?? undefined;
      } while (cursor);
      return items;
    },
  };
}
