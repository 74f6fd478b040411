import { cache } from '../api/cache.ts';
import { queries } from '../api/queries.ts';
import { session } from '../app/session.svelte.ts';
import type { Params } from '../lib/url.ts';
import { type Entry, reviewQueries } from './api.ts';

/** What is shown is read again in the background, so it may be old. It must outlast a long look at one trace. */
const KEPT = { staleTime: 60_000, gcTime: 3_600_000 };
const RETRIEVALS_SHOWN = 3;

/** Reads everything that the page shows of an entry, so that moving to it waits for nothing. */
export function preload(entry: Entry, filters: Params): void {
  const { traceId } = entry;
  const { projectId } = session;
  if (session.can('edit')) void cache.prefetchQuery({ ...reviewQueries.draft(traceId), ...KEPT });
  if ('groupId' in entry && entry.groupSize > 1)
    void cache.prefetchInfiniteQuery({ ...reviewQueries.queue({ ...filters, groupId: entry.groupId }), ...KEPT });
  cache.fetchQuery({ ...queries.trace(traceId), ...KEPT }).then(
    ({ spans }) => {
      if (session.projectId !== projectId) return;
      const retrievals = spans.filter(({ kind, retrievedIds }) => kind === 'retrieval' || retrievedIds);
      for (const { spanId } of retrievals.slice(0, RETRIEVALS_SHOWN))
        void cache.prefetchQuery({ ...queries.span(traceId, spanId), ...KEPT });
    },
    // The page says what is wrong if the reviewer gets there.
    () => undefined,
  );
}
