import { type RawBuilder, sql } from 'kysely';
import { ago, HOUR_MS } from '../lib/time.ts';
import type { TraceRows } from '../traces/filters.ts';

export const FEEDBACK_WINDOW_MS = HOUR_MS;

/** A later trace may still get its feedback, so counting it would flatter the newest version. */
export function feedbackClosedAt(): string {
  return ago(FEEDBACK_WINDOW_MS);
}

/**
 * Of these traces, those whose feedback counts: each user's first, so that one unhappy user is not many, and all that
 * have no user. Its columns are `trace_id`, `timestamp` and `down`.
 */
export function countedTraces(traces: TraceRows): RawBuilder<unknown> {
  const columns = traces.select(['traces.traceId', 'timestamp', sql`coalesce(thumbs_down, 0) > 0`.as('down')]);
  const firstOfEach = columns.where('userId', 'is not', null).distinctOn('userId');
  return sql`(
    ${columns.where('userId', 'is', null)}
    union all
    ${firstOfEach.orderBy('userId').orderBy('timestamp').orderBy('traces.traceId')}
  )`;
}
