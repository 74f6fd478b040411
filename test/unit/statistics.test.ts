import { describe, expect, test } from 'vitest';
import { CASE_BUDGET } from '../../server/src/engine/case-check.ts';
import { gapBetween } from '../../server/src/runs/comparison/pairs.ts';
import { detectableDrop } from '../../server/src/stats/detectable-drop.ts';
import { fallPValue, logChoose } from '../../server/src/stats/exact-test.ts';
import { failureStreak } from '../../server/src/stats/failure-streak.ts';
import { pairedChange, passRate } from '../../server/src/stats/interval.ts';
import reference from '../fixtures/reference-values.json';

const closeTo = (expected) =>
  expected && Object.fromEntries(Object.entries(expected).map(([name, value]) => [name, expect.closeTo(value, 9)]));

describe('reference values', () => {
  test.for(reference.logChoose.cases)('logChoose: $name', ({ input, expected }) => {
    expect(logChoose(input.n, input.k)).toBeCloseTo(expected, 6);
  });

  test.for(reference.passRate.cases)('pass rate: $name', ({ input: { passes, repeats, weights }, expected }) => {
    const scores = passes
      .map((count, i) => ({ value: count / repeats[i], weight: weights[i] }))
      .filter((_, i) => repeats[i] > 0);
    expect(passRate(scores)).toEqual(closeTo(expected));
  });

  test.for(reference.pairedDifference.cases)(
    'change: $name',
    ({ input: { baseline, candidate, repeats, weights }, expected }) => {
      const differences = weights.map((weight, i) => ({ value: (candidate[i] - baseline[i]) / repeats, weight }));
      expect(pairedChange(differences)).toEqual(closeTo(expected));
    },
  );

  test.for(reference.suitePValue.cases)('suite p-value: $name', ({ input, expected }) => {
    const { weights, ...columns } = input;
    const cases = weights.map((weight, i) => ({
      weight,
      ...Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, column[i] ?? column])),
    }));
    expect(fallPValue(cases) / expected).toBeCloseTo(1, 6);
  });

  test.for(reference.casePValue.cases)('case p-value: $name', ({ input, expected }) => {
    const p = fallPValue([{ ...input, baselineDraws: input.draws, candidateDraws: input.draws, weight: 1 }]);
    expect([p / expected.p, p <= CASE_BUDGET / input.suspects]).toEqual([expect.closeTo(1, 6), expected.broken]);
  });

  test.for(reference.storedFailureStreak.cases)('failure streak: $name', ({ input, expected }) => {
    expect(failureStreak(input.cases, input.baselineDraws, CASE_BUDGET)).toBe(expected);
  });

  test.for(reference.minimumDetectableDrop.cases)(
    'detectable drop: $name',
    ({ input: { passes, repeats, weights, live }, expected }) => {
      const scores = passes.map((count, i) => ({ value: count / repeats, weight: weights[i] }));
      expect(detectableDrop(scores, repeats, live ? undefined : repeats)).toBe(expected);
    },
  );

  test.for(reference.overfittingGap.cases)('gap: $name', ({ input: { first, second }, expected }) => {
    const {
      gap,
      gapInterval: [lower, upper],
      flagged,
    } = gapBetween('gains', [[first], [second]], ([estimate]) => estimate);
    const { flagged: isFlagged, ...bounds } = expected;
    expect([{ estimate: gap, lower, upper }, flagged]).toEqual([closeTo(bounds), isFlagged]);
  });
});
