import { type Bounded, Z95 } from './interval.ts';

const MIN_FOR_A_MEAN = 10;

/** Student's interval for a quantity that is never negative. Null for too few values to show their spread. */
export function meanInterval(count: number, mean: number, deviation: number): Bounded | null {
  if (count < MIN_FOR_A_MEAN) return null;
  // The first terms of the t quantile's expansion, which are within 0.004 of it from 9 degrees of freedom on.
  const [z, freedom] = [Z95, count - 1];
  const t = z + (z ** 3 + z) / (4 * freedom) + (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * freedom ** 2);
  const margin = (t * deviation) / Math.sqrt(count);
  return { estimate: mean, lower: Math.max(0, mean - margin), upper: mean + margin };
}

/** The ranks, from 1, of the two values that enclose a quantile whatever the distribution. Null for too few values. */
export function quantileRanks(count: number, quantile: number): [number, number] | null {
  const margin = Z95 * Math.sqrt(count * quantile * (1 - quantile));
  const [lower, upper] = [Math.floor(count * quantile + 0.5 - margin), Math.ceil(count * quantile + 0.5 + margin)];
  return lower >= 1 && upper <= count ? [lower, upper] : null;
}
