import { sumOf, type Weighted, weightedMean } from './interval.ts';

/** The gate ignores a smaller fall of the pass rate, however sure it is. */
export const MIN_DROP = 0.02;

// Normal quantiles: for getting past the first look, for blocking at the third, and for the power of each.
const Z85 = 1.0364333894937898;
const Z995 = 2.5758293035489004;
const Z90 = 1.2815515655446004;

/** The smallest even drop that the live gate blocks about 80% of the time, given the baseline's case scores. */
export function detectableDrop(scores: readonly Weighted[], repeats: number): number | null {
  const rate = weightedMean(scores);
  const squaredTotal = sumOf(scores, ({ weight }) => weight) ** 2;
  const sumByShare = (term: (score: number) => number): number =>
    sumOf(scores, ({ value, weight }) => (weight ** 2 / squaredTotal) * term(value));
  // One draw says nothing of a case's own noise, so each case then stands at the overall rate.
  const noise = sumByShare((score) =>
    repeats > 1 ? (score * (1 - score) * repeats) / (repeats - 1) : rate * (1 - rate),
  );
  const passes = sumByShare((score) => (repeats > 1 ? score : rate));

  for (let thousandths = 1; thousandths / 1000 <= rate; thousandths++) {
    const drop = thousandths / 1000;
    const lost = drop / rate;
    const droppedNoise = (1 - lost) * noise + lost * (1 - lost) * passes;
    const needed = (z: number, draws: number): number => {
      const error = Math.sqrt((noise + droppedNoise) / draws);
      return Math.max(MIN_DROP, z * error) + Z90 * error;
    };
    if (drop >= needed(Z85, repeats) && drop >= needed(Z995, 3 * repeats)) return drop;
  }
  return null;
}
