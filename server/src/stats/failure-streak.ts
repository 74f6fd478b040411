const LONGEST_STREAK = 100;

/**
 * How many failures in a row show that a case broke, after its baseline passed every one of its draws. Each case's
 * term is the largest chance of that pattern at any pass rate, so the bound holds for any suite. Null if none is enough.
 */
export function failureStreak(cases: number, baselineDraws: number, budget: number): number | null {
  for (let streak = 1; streak <= LONGEST_STREAK; streak++) {
    const share = baselineDraws / (baselineDraws + streak);
    if (cases * share ** baselineDraws * (1 - share) ** streak <= budget) return streak;
  }
  return null;
}
