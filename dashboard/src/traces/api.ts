import { one, type One, paged, type Paged } from '../api/query-options.ts';
import type { Page, TraceSummary } from '../api/types.ts';
import { type Params, withParams } from '../lib/url.ts';

const LOOK_EVERY_MS = 5000;

export const traceQueries = {
  /** The list that someone is working through. It never changes under them: `newest` finds what has arrived since. */
  list: (filters: Params): Paged<TraceSummary> => ({
    ...paged<TraceSummary>('/traces', filters),
    staleTime: Infinity,
    refetchOnMount: false,
    refetchOnWindowFocus: false,
    // Comparing thousands of rows with each new page would find nothing to save.
    structuralSharing: false,
  }),
  newest: (filters: Params): One<Page<TraceSummary>> => ({
    ...one<Page<TraceSummary>>(withParams('/traces', filters)),
    refetchInterval: LOOK_EVERY_MS,
    gcTime: 0,
  }),
  /** Asks again until there is one. */
  first: (): One<Page<TraceSummary>> => one<Page<TraceSummary>>('/traces?limit=1', ({ items }) => !items.length),
};
