import { fallPValue } from './exact-test.ts';
import { type Bounded, difference, Z95 } from './interval.ts';

export interface Share {
  events: number;
  total: number;
}

/** Clips the interval to what is possible, and then widens it to hold the estimate. */
export function bounded(estimate: number, centre: number, margin: number, lowest = 0): Bounded {
  return {
    estimate,
    lower: Math.min(estimate, Math.max(lowest, centre - margin)),
    upper: Math.max(estimate, Math.min(1, centre + margin)),
  };
}

export function wilson(events: number, total: number): Bounded | null {
  if (!total) return null;
  const rate = events / total;
  const pull = Z95 ** 2 / total;
  const margin = Z95 * Math.sqrt((rate * (1 - rate)) / total + pull / (4 * total));
  return bounded(rate, (rate + pull / 2) / (1 + pull), margin / (1 + pull));
}

/** Newcombe's interval for the new rate minus the old. */
export function rateChange(old: Share, next: Share): Bounded | null {
  const [before, after] = [wilson(old.events, old.total), wilson(next.events, next.total)];
  return before && after && difference(after, before);
}

/** Fisher's one-sided exact test: the chance of so large a share of the events on the new side, if the rates were equal. */
export function risePValue(old: Share, next: Share): number {
  return fallPValue([
    { baseline: next.events, baselineDraws: next.total, candidate: old.events, candidateDraws: old.total, weight: 1 },
  ]);
}
