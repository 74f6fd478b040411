import { groupBy } from '../lib/collections.ts';

const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push((logFactorials.at(-1) ?? 0) + Math.log(next));
  return logFactorials[n] ?? NaN;
}

export function logChoose(n: number, k: number): number {
  return logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

/** One case's passes and draws on each side. */
export interface PairedPasses {
  baseline: number;
  baselineDraws: number;
  candidate: number;
  candidateDraws: number;
  weight: number;
}

/** The convolution needs whole weights. Rounding them costs power, never validity. */
function integerWeights(weights: readonly number[]): number[] {
  if (weights.every((weight) => Number.isInteger(weight) && weight <= 10)) return [...weights];
  const heaviest = weights.reduce((a, b) => Math.max(a, b));
  return weights.map((weight) => Math.max(1, Math.floor((10 * weight) / heaviest + 0.5)));
}

/** The chances of the values `first`, `first + unit`, `first + 2 * unit` and so on. */
interface Distribution {
  first: number;
  unit: number;
  chances: Float64Array;
}

/** Most of the work would go into tails below this. */
const NEGLIGIBLE = 1e-36;
/** Leaving those out changes no digit of a result above this. */
const UNAFFECTED_ABOVE = 1e-12;

/** The sum of two, without its ends that are no likelier than `floor`. The unit of `a` must divide that of `b`. */
function add(a: Distribution, b: Distribution, most: number, floor: number): Distribution {
  const [first, stride, from] = [a.first + b.first, b.unit / a.unit, a.chances];
  // Sums only grow, so those above `most` need no tracking.
  const length = Math.min(Math.floor((most - first) / a.unit) + 1, from.length + stride * (b.chances.length - 1));
  const sums = new Float64Array(Math.max(0, length));
  for (const [position, chance] of b.chances.entries()) {
    const shift = position * stride;
    const end = Math.min(from.length, sums.length - shift);
    for (let i = 0; i < end; i++) sums[i + shift] = (sums[i + shift] ?? 0) + (from[i] ?? 0) * chance;
  }
  const counts = (chance: number): boolean => chance > floor;
  const start = Math.max(0, sums.findIndex(counts));
  return { first: first + start * a.unit, unit: a.unit, chances: sums.subarray(start, sums.findLastIndex(counts) + 1) };
}

/** Terms of one unit are added up first, since their sums skip the values in between. */
function chanceOfAtMost(most: number, terms: readonly Distribution[], floor: number): number {
  const sumOf = (some: readonly Distribution[], unit: number): Distribution =>
    some.reduce((a, b) => add(a, b, most, floor), { first: 0, unit, chances: Float64Array.of(1) });
  const byUnit = [...groupBy(terms, ({ unit }) => unit)].map(([unit, alike]) => sumOf(alike, unit));
  return sumOf(byUnit, 1).chances.reduce((a, b) => a + b, 0);
}

/**
 * The chance that the candidate gets this few weighted passes, or fewer, if each case's passes fall
 * on the two sides at random. For one case it is Fisher's one-sided exact test.
 */
export function fallPValue(cases: readonly PairedPasses[]): number {
  const units = integerWeights(cases.map(({ weight }) => weight));
  let observed = 0;
  // Each case counts from the fewest passes that the candidate can have, so unanimous cases drop out.
  const terms = cases.flatMap(({ baseline, baselineDraws, candidate, candidateDraws }, index) => {
    const total = baseline + candidate;
    const fewest = Math.max(0, total - baselineDraws);
    const most = Math.min(total, candidateDraws);
    if (fewest === most) return [];
    const unit = units[index] ?? 1;
    observed += unit * (candidate - fewest);
    const ways = logChoose(baselineDraws + candidateDraws, total);
    const chances = Float64Array.from({ length: most - fewest + 1 }, (_, extra) =>
      Math.exp(logChoose(candidateDraws, fewest + extra) + logChoose(baselineDraws, total - fewest - extra) - ways),
    );
    return [{ first: 0, unit, chances }];
  });

  const rough = chanceOfAtMost(observed, terms, NEGLIGIBLE);
  return Math.min(1, rough > UNAFFECTED_ABOVE ? rough : chanceOfAtMost(observed, terms, 0));
}
