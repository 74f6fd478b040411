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
    const chances = Array.from({ length: most - fewest + 1 }, (_, extra) =>
      Math.exp(logChoose(candidateDraws, fewest + extra) + logChoose(baselineDraws, total - fewest - extra) - ways),
    );
    return [{ unit, chances }];
  });

  // Sums only grow, so those above the observed one need no tracking.
  let sums = Float64Array.of(1);
  for (const { unit, chances } of terms) {
    const next = new Float64Array(Math.min(observed + 1, sums.length + unit * (chances.length - 1)));
    for (const [extra, chance] of chances.entries()) {
      const shift = extra * unit;
      const end = Math.min(sums.length, next.length - shift);
      for (let sum = 0; sum < end; sum++) next[sum + shift] = (next[sum + shift] ?? 0) + (sums[sum] ?? 0) * chance;
    }
    sums = next;
  }
  return Math.min(
    1,
    sums.reduce((a, b) => a + b),
  );
}
