import { describe, expect, test } from 'vitest';
import { tableOf } from '../../server/src/judges/trust.ts';
import { verbosityOdds } from '../../server/src/stats/agreement.ts';
import { correctedPassRate } from '../../server/src/stats/corrected-rate.ts';
import reference from '../fixtures/reference-values.json';
import { seededRandom } from '../support/random.ts';
import { lacksReferenceData, readReference } from '../support/reference.ts';

const near = (value) => expect.closeTo(value, 9);
const bounds = (value) =>
  value && { estimate: near(value.estimate), lower: near(value.lower), upper: near(value.upper) };

describe('reference values', () => {
  test.for(reference.judgeAgreement.cases)('agreement: $name', ({ input, expected }) => {
    const cells = Object.entries(input).map(([cell, outputs]) => ({
      human: /tp|fn/.test(cell),
      judge: cell.endsWith('p'),
      outputs,
    }));
    const table = tableOf(cells);
    for (const [name, value] of Object.entries(expected))
      expect([name, table[name], table[`${name}Interval`]]).toEqual([
        name,
        value && near(value.estimate),
        value && [near(value.lower), near(value.upper)],
      ]);
  });

  test.for(reference.correctedPassRate.cases)('corrected pass rate: $name', ({ input, expected }) => {
    expect(correctedPassRate(input.strata)).toEqual(bounds(expected));
  });

  test.for(reference.verbosityBias.cases)('verbosity: $name', ({ input, expected }) => {
    expect(verbosityOdds(input.tables)).toEqual(bounds(expected));
  });
});

test.skipIf(lacksReferenceData)("100 random labels correct NQ301's davinci judge to the human pass rate", () => {
  const answers = readReference('nq301/answers.jsonl').filter(({ systems }) =>
    systems.includes('text-davinci-003_zeroshot'),
  );
  const share = (rater) => answers.filter((answer) => answer[rater] === 'pass').length / answers.length;
  expect([share('davinci'), share('human')]).toEqual([expect.closeTo(0.771, 3), expect.closeTo(0.711, 3)]);

  const random = seededRandom(1);
  const rates = Array.from({ length: 2000 }, () => {
    const labelled = answers
      .map((answer) => ({ ...answer, lot: random() }))
      .sort((a, b) => a.lot - b.lot)
      .slice(0, 100);
    return correctedPassRate(
      ['pass', 'fail'].map((verdict) => {
        const own = labelled.filter(({ davinci }) => davinci === verdict);
        const size = answers.filter(({ davinci }) => davinci === verdict).length;
        return { size, labelled: own.length, humanPass: own.filter(({ human }) => human === 'pass').length };
      }),
    );
  });
  const mean = rates.reduce((sum, { estimate }) => sum + estimate, 0) / rates.length;
  expect(Math.abs(mean - share('human'))).toBeLessThan(0.002);
  expect(rates.filter(({ lower, upper }) => lower <= share('human') && share('human') <= upper).length).toBeGreaterThan(
    0.95 * rates.length,
  );
});
