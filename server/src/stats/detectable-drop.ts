import { sumOf, type Weighted, weightedMean } from './interval.ts';

/** The gate ignores a smaller fall of the pass rate, however sure it is. */
export const MIN_DROP = 0.02;

// Normal quantiles: for getting past the first look, for blocking at the third, and for the power of each.
const Z85 = 1.0364333894937898;
const Z995 = 2.5758293035489004;
const Z90 = 1.2815515655446004;

/**
 * The smallest even drop that the gate blocks about 80% of the time, given the baseline's case scores.
 * `storedDraws` is how many draws a case a recorded baseline has. A live one is drawn as often as the candidate.
 */
export function detectableDrop(scores: readonly Weighted[], repeats: number, storedDraws?: number): number | null {
  const firstDraws = storedDraws ?? repeats;
  const rate = weightedMean(scores);
  const squaredTotal = sumOf(scores, ({ weight }) => weight) ** 2;
  const sumByShare = (term: (score: number) => number): number =>
    sumOf(scores, ({ value, weight }) => (weight ** 2 / squaredTotal) * term(value));
  // One draw says nothing of a case's own noise, so each case then stands at the overall rate.
  const noise = sumByShare((score) =>
    firstDraws > 1 ? (score * (1 - score) * firstDraws) / (firstDraws - 1) : rate * (1 - rate),
  );
  const passes = sumByShare((score) => (firstDraws > 1 ? score : rate));

  for (let thousandths = 1; thousandths / 1000 <= rate; thousandths++) {
    const drop = thousandths / 1000;
    const lost = drop / rate;
    const droppedNoise = (1 - lost) * noise + lost * (1 - lost) * passes;
    const needed = (z: number, baselineDraws: number, candidateDraws: number): number =>
      Math.max(MIN_DROP, z * Math.sqrt(droppedNoise / baselineDraws + noise / candidateDraws)) +
      Z90 * Math.sqrt(noise / baselineDraws + droppedNoise / candidateDraws);
    const passesFirstLook = drop >= needed(Z85, firstDraws, repeats);
    if (passesFirstLook && drop >= needed(Z995, storedDraws ?? 3 * repeats, 3 * repeats)) return drop;
  }
  return null;
}
