import type { StoredFeedback } from '../feedback/schemas.ts';
import { ReviewReason } from './schemas.ts';

/** Each outweighs all below it together. */
const WEIGHTS: Record<ReviewReason, number> = {
  'thumbs-down': 32,
  'failed-check': 16,
  edited: 8,
  regenerated: 4,
  error: 2,
  abandoned: 1,
};

/** The share of an answer's characters from which an edit is a rewrite and not a touch-up. */
export const HEAVY_EDIT = 0.3;
/** Many people ask once for a second answer out of curiosity. */
export const REPEATED_REGENERATIONS = 2;

/** How many users gave each reason. One that no user gives counts as 1, and failed checks by their number. */
export type Complaints = Record<ReviewReason, number>;

/** Thumbs are left out, since one counts only while no later one replaces it. */
export function tracesComplainedOf(
  events: (Pick<StoredFeedback, 'kind' | 'changedCharRatio'> & { traceId: string | null })[],
): string[] {
  return events
    .filter(
      ({ kind, changedCharRatio }) =>
        kind === 'regenerated' || kind === 'abandoned' || (changedCharRatio ?? 0) >= HEAVY_EDIT,
    )
    .flatMap(({ traceId }) => traceId ?? []);
}

export const weightOf = (reason: ReviewReason): number => WEIGHTS[reason];

export function severityOf(complaints: Complaints): number {
  return ReviewReason.options.reduce((sum, reason) => sum + (complaints[reason] ? WEIGHTS[reason] : 0), 0);
}

export function reasonsOf(severity: number): ReviewReason[] {
  return ReviewReason.options.filter((reason) => severity & WEIGHTS[reason]);
}

/** A resend raises no count, so it reopens nothing. */
export function hasNewComplaint(now: Complaints, before: Complaints): boolean {
  return ReviewReason.options.some((reason) => now[reason] > (before[reason] ?? 0));
}
