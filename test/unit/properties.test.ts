import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Redactor } from '../../server/src/ingest/redaction/redactor.ts';
import { kappa } from '../../server/src/stats/agreement.ts';
import { correctedPassRate } from '../../server/src/stats/corrected-rate.ts';
import { fallPValue } from '../../server/src/stats/exact-test.ts';
import { pairedChange, passRate } from '../../server/src/stats/interval.ts';
import { wilson } from '../../server/src/stats/proportions.ts';

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 200 });
const withShuffled = (list) =>
  list.chain((items) => fc.tuple(fc.constant(items), fc.shuffledSubarray(items, { minLength: items.length })));
const near = ({ estimate, lower, upper }) => ({
  estimate: expect.closeTo(estimate, 9),
  lower: expect.closeTo(lower, 9),
  upper: expect.closeTo(upper, 9),
});
function expectOrdered({ estimate, lower, upper }, lowest = 0) {
  const figures = [lowest, lower, estimate, upper, 1];
  expect(figures.slice(1).map((figure, i) => figure >= figures[i] - 1e-12)).toEqual([true, true, true, true]);
}

describe('statistics', () => {
  const weight = fc.integer({ min: 1, max: 80 }).map((eighths) => eighths / 8);
  const valued = (min) =>
    fc.array(fc.record({ value: fc.integer({ min, max: 6 }).map((sixths) => sixths / 6), weight }), { minLength: 2 });
  const passes = fc.nat(3);
  const draws = fc.constant(3);
  const pairs = fc.array(
    fc.record({ baseline: passes, candidate: passes, baselineDraws: draws, candidateDraws: draws, weight }),
    { minLength: 1 },
  );

  test('a pass rate lies in its interval, whatever the order of the cases and the unit of their weights', () =>
    holds(withShuffled(valued(0)), ([scores, shuffled]) => {
      const rate = passRate(scores);
      expectOrdered(rate);
      expect(passRate(shuffled.map((one) => ({ ...one, weight: one.weight * 1000 })))).toMatchObject(near(rate));
    }));

  test('swapping the sides mirrors a change', () =>
    holds(valued(-6), (differences) => {
      const { estimate, lower, upper } = pairedChange(differences);
      expectOrdered({ estimate, lower, upper }, -1);
      expect(pairedChange(differences.map((one) => ({ ...one, value: -one.value })))).toMatchObject(
        near({ estimate: -estimate, lower: -upper, upper: -lower }),
      );
    }));

  test('a p-value ignores the order of the cases, and it and its mirror cover every outcome', () =>
    holds(withShuffled(pairs), ([cases, shuffled]) => {
      const p = fallPValue(cases);
      const mirrored = fallPValue(cases.map((one) => ({ ...one, baseline: one.candidate, candidate: one.baseline })));
      expect([p > 0, p <= 1, p + mirrored >= 1 - 1e-9]).toEqual([true, true, true]);
      expect(fallPValue(shuffled)).toBeCloseTo(p, 9);
    }));

  test.each([0, 440, 560, 600, 660])(
    'on hundreds of cases of two weights, %i weighted passes get the binomial tail',
    (passes) => {
      // With one draw a side and one pass, each case is a coin. 400 weigh 1, and 400 weigh 2.
      const coins = (weight, heads) =>
        Array.from({ length: 400 }, (_, i) => ({
          baseline: Number(i >= heads),
          candidate: Number(i < heads),
          baselineDraws: 1,
          candidateDraws: 1,
          weight,
        }));
      const binomial = [2 ** -400];
      for (let k = 0; k < 400; k++) binomial.push((binomial[k] * (400 - k)) / (k + 1));
      let tail = 0;
      for (const [light, a] of binomial.entries())
        for (const [heavy, b] of binomial.entries()) if (light + 2 * heavy <= passes) tail += a * b;
      expect(fallPValue([...coins(1, passes / 2), ...coins(2, passes / 4)]) / tail).toBeCloseTo(1, 9);
    },
  );

  test('one case is blocked by chance no more often than its p-value says', () =>
    holds(fc.integer({ min: 1, max: 8 }), fc.integer({ min: 1, max: 19 }), (count, twentieths) => {
      const rate = twentieths / 20;
      let chances = [1];
      for (let draw = 0; draw < count; draw++)
        chances = [...chances, 0].map((chance, k, all) => chance * (1 - rate) + (all[k - 1] ?? 0) * rate);
      let blocked = 0;
      for (const [baseline, a] of chances.entries())
        for (const [candidate, b] of chances.entries())
          if (fallPValue([{ baseline, candidate, baselineDraws: count, candidateDraws: count, weight: 1 }]) <= 0.05)
            blocked += a * b;
      expect(blocked).toBeLessThanOrEqual(0.05);
    }));

  test('kappa does not depend on which label is called a pass', () =>
    holds(fc.nat(50), fc.nat(50), fc.nat(50), fc.nat(50), (tp, fn, fp, tn) => {
      fc.pre(tp + fn > 0 && fp + tn > 0);
      const agreement = kappa({ tp, fn, fp, tn });
      expectOrdered(agreement, -1);
      expect(kappa({ tp: tn, fn: fp, fp: fn, tn: tp })).toEqual(near(agreement));
    }));

  test('ten times the evidence narrows the interval of a share', () =>
    holds(fc.nat(100), fc.integer({ min: 1, max: 100 }), (events, others) => {
      const [few, many] = [1, 10].map((times) => wilson(times * events, times * (events + others)));
      expectOrdered(few);
      expect(many.upper - many.lower).toBeLessThan(few.upper - few.lower);
    }));

  test("with every output labelled, the corrected rate is people's own", () =>
    holds(fc.array(fc.tuple(fc.nat(40), fc.integer({ min: 1, max: 40 })), { minLength: 1, maxLength: 2 }), (counts) => {
      const rate = correctedPassRate(
        counts.map(([passed, failed]) => ({ size: passed + failed, labelled: passed + failed, humanPass: passed })),
      );
      const sum = (numbers) => numbers.reduce((a, b) => a + b);
      expectOrdered(rate);
      expect(rate.estimate).toBeCloseTo(sum(counts.map(([passed]) => passed)) / sum(counts.flat()), 9);
    }));
});

describe('redaction', () => {
  const redactor = new Redactor(Buffer.from('one project'));
  const secret = fc.constantFrom(
    ['lan.pham@example.com', 'lan.pham'],
    ['4111 1111 1111 1111', '4111 1111'],
    ['DE89370400440532013000', '370400440532'],
    ['+84 91 234 56 78', '234 56 78'],
    [`sk-${'Ab3'.repeat(10)}`, 'Ab3Ab3'],
    ['my password is Hunter#2', 'Hunter#'],
    ['CVV: 987', ' 987'],
  );
  const words = fc
    .array(fc.constantFrom('Hello,', 'đơn', '退款', '"ok"', '\n', '(x)', '\\', '🙂', 'is'))
    .map((all) => all.join(' '));
  const wrappers = fc.array(
    fc.constantFrom(
      (value) => [null, value],
      (value) => ({ inner: value }),
      (value) => JSON.stringify(value),
      (value) => (typeof value === 'string' ? { [value]: 1 } : value),
    ),
    { maxLength: 4 },
  );

  test('a secret is gone wherever it stands in a value, and a second pass changes nothing', () =>
    holds(secret, words, words, wrappers, ([stated, telltale], before, after, wraps) => {
      const redacted = redactor.value(wraps.reduce((value, wrap) => wrap(value), `${before} ${stated} ${after}`));
      expect(JSON.stringify(redacted)).not.toContain(telltale);
      expect(redactor.value(redacted)).toEqual(redacted);
    }));

  test('a value without one stays as it is', () =>
    holds(words, wrappers, (text, wraps) => {
      const value = wraps.reduce((inner, wrap) => wrap(inner), `Order 1234567 of 2027-01-02, $1,349.50 ${text}`);
      expect(redactor.value(value)).toEqual(value);
    }));
});
