/** The normal quantile of a two-sided 95% interval. */
export const Z95 = 1.959963984540054;

export interface Estimate {
  estimate: number;
  lower: number;
  upper: number;
  /** How many equally weighted cases would say as much. */
  effectiveN: number;
}

export interface Weighted {
  value: number;
  weight: number;
}

export function sumOf<Item>(items: readonly Item[], term: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + term(item), 0);
}

export function weightedMean(values: readonly Weighted[]): number {
  return sumOf(values, ({ value, weight }) => weight * value) / sumOf(values, ({ weight }) => weight);
}

/** A weighted mean. Its interval adds `padding` imaginary cases at each end, so it never has zero width. */
function padded(values: readonly Weighted[], lowest: number, highest: number, padding: number): Estimate | null {
  if (!values.length) return null;
  const estimate = weightedMean(values);
  const squaredWeights = sumOf(values, ({ weight }) => weight ** 2);
  const effectiveN = sumOf(values, ({ weight }) => weight) ** 2 / squaredWeights;
  const spread = sumOf(values, ({ value, weight }) => (weight * (value - estimate)) ** 2) / squaredWeights;

  const size = effectiveN + 2 * padding;
  const centre = (effectiveN * estimate + padding * (lowest + highest)) / size;
  const atEnds = padding * ((lowest - centre) ** 2 + (highest - centre) ** 2);
  const variance = (effectiveN * (spread + (estimate - centre) ** 2) + atEnds) / size;
  const margin = Z95 * Math.sqrt(variance / size);
  return {
    estimate,
    lower: Math.min(estimate, Math.max(lowest, centre - margin)),
    upper: Math.max(estimate, Math.min(highest, centre + margin)),
    effectiveN,
  };
}

/** Takes one score, 0 to 1, for each case: repeats of a case are not new cases. */
export function passRate(scores: readonly Weighted[]): Estimate | null {
  return padded(scores, 0, 1, Z95 ** 2 / 2);
}

/** Takes each case's candidate score minus its baseline score. */
export function pairedChange(differences: readonly Weighted[]): Estimate | null {
  return padded(differences, -1, 1, 1);
}

export type Bounded = Omit<Estimate, 'effectiveN'>;

/** Of two estimates from separate cases. */
export function difference(a: Bounded, b: Bounded): Bounded {
  const estimate = a.estimate - b.estimate;
  return {
    estimate,
    lower: estimate - Math.hypot(a.estimate - a.lower, b.upper - b.estimate),
    upper: estimate + Math.hypot(a.upper - a.estimate, b.estimate - b.lower),
  };
}

type WithInterval<Name extends string, Unknown> = Record<Name, number | Unknown> &
  Record<`${Name}Interval`, [number, number] | Unknown>;

/** An estimate as the API gives it: `name` and `nameInterval`. */
export function withInterval<Name extends string, Value extends Bounded | null>(
  name: Name,
  value: Value,
): WithInterval<Name, Extract<Value, null>> {
  const fields = { [name]: value?.estimate ?? null, [`${name}Interval`]: value && [value.lower, value.upper] };
  return fields as WithInterval<Name, Extract<Value, null>>;
}
