import { risePValue, type Share } from './proportions.ts';

/** The counts of a new version's traces at which it is tested. A test at every poll would cry wolf in 44% of trials. */
export const CHECKPOINTS = Array.from({ length: 20 }, (_, index) => 50 * Math.ceil(1.5 ** (index + 1)));
const CHECKPOINT_LEVEL = 0.05 / CHECKPOINTS.length;

export function testCheckpoint(old: Share, next: Share): { pValue: number; worse: boolean } {
  const pValue = risePValue(old, next);
  return { pValue, worse: pValue <= CHECKPOINT_LEVEL };
}

export const LONGEST_STRETCH = 3000;
const STRETCHES = [10, 30, 100, 300, 1000, LONGEST_STRETCH];
/** Six stretches are tested each minute, so this keeps the chance of a false alarm below 1% a day. */
const RISE_LEVEL = 1e-6;
const MIN_RISE = 0.02;
const MIN_FAILURES = 5;

export interface Rise {
  before: Share;
  latest: Share;
  pValue: number;
}

const shareOf = (failed: readonly boolean[]): Share => ({
  events: failed.filter(Boolean).length,
  total: failed.length,
});

/**
 * Takes whether each trace failed, the newest first, and sets stretches of the newest against the rest. A stretch lies within
 * the first `fresh`. Gives the clearest rise.
 */
export function findRise(failed: readonly boolean[], fresh: number): Rise | undefined {
  const all = shareOf(failed);
  return STRETCHES.filter((length) => length <= fresh && length < all.total)
    .flatMap((length) => {
      const latest = shareOf(failed.slice(0, length));
      const before = { events: all.events - latest.events, total: all.total - length };
      const matters =
        latest.events >= MIN_FAILURES && latest.events / length - before.events / before.total >= MIN_RISE;
      return matters ? [{ before, latest, pValue: risePValue(before, latest) }] : [];
    })
    .filter(({ pValue }) => pValue <= RISE_LEVEL)
    .sort((a, b) => a.pValue - b.pValue)[0];
}
