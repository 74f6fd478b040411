import type { TraceFilters } from '../api/types.ts';
import type { Params } from '../lib/url.ts';

export type FilterName = keyof typeof FILTER_LABELS;

export const FILTER_LABELS = {
  promptVersion: 'Prompt version',
  feature: 'Feature',
  model: 'Model',
  sessionId: 'Session',
  userId: 'User',
  thumb: 'Thumb',
  error: 'Errors',
  from: 'From',
  to: 'Before',
} satisfies Partial<Record<keyof TraceFilters, string>>;

/** The filters that are chosen in the dialog and shown as chips. Thumbs and errors have controls of their own. */
export const CHIP_FILTERS = (Object.keys(FILTER_LABELS) as FilterName[]).filter(
  (name) => name !== 'thumb' && name !== 'error',
);

export const isTimeFilter = (name: FilterName): boolean => name === 'from' || name === 'to';

/** The API refuses parameters that it does not know, and the URL holds others. */
export function readFilters(params: Params): Params {
  return Object.fromEntries(Object.entries(params).filter(([name, value]) => value && name in FILTER_LABELS));
}
