import { links } from '../app/links.ts';
import { type Params, withParams } from '../lib/url.ts';

/** A trace, with the filters of the list that it was opened from. Previous and Next follow them. */
export const traceAmong = (traceId: string, filters: Params = {}): string => withParams(links.trace(traceId), filters);
