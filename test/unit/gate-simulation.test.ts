import { expect, test } from 'vitest';
import { runGate } from '../../server/src/engine/gate.ts';
import { seededRandom } from '../support/random.ts';

/** For each kind of regression. An unchanged candidate gets five times as many. */
const TRIALS = Number(process.env.GATE_TRIALS ?? 100);
const REPEATS = 3;

/** Blocks in % by an independent simulation, of 50,000 trials for no change and 10,000 for each other column. */
const REFERENCE = [
  { cases: 50, rule: 'threshold', blocks: [19.9, 98.2, 74.2, 98.0, 83.5, 99.1] },
  { cases: 50, rule: 'live', blocks: [0.3, 100, 40.7, 94.7, 50.6, 96.7] },
  { cases: 50, rule: 'stored', blocks: [0.3, 97.5, 17.0, 76.6, 21.3, 83.1] },
  { cases: 100, rule: 'threshold', blocks: [21.8, 97.7, 82.0, 99.9, 93.0, 99.9] },
  { cases: 100, rule: 'live', blocks: [0.4, 99.9, 80.3, 99.9, 85.4, 100] },
  { cases: 100, rule: 'stored', blocks: [0.4, 97.0, 48.0, 99.3, 55.8, 99.6] },
  { cases: 300, rule: 'threshold', blocks: [46.8, 98.3, 96.1, 100, 99.8, 100] },
  { cases: 300, rule: 'live', blocks: [0.2, 99.7, 99.1, 100, 99.5, 100] },
  { cases: 300, rule: 'stored', blocks: [0.4, 97.1, 98.0, 100, 98.8, 100] },
];

const sum = (values) => values.reduce((a, b) => a + b, 0);
const even = (drop) => (chances) => {
  const kept = 1 - (drop * chances.length) / sum(chances);
  return chances.map((chance) => chance * kept);
};
/** Cases in random order lose half their chance, until the drop is reached. */
const clumped = (drop) => (chances, random) => {
  const after = [...chances];
  const order = chances.map((_, i) => ({ i, key: random() })).sort((a, b) => a.key - b.key);
  let left = drop * chances.length;
  for (const { i } of order) {
    const loss = Math.min(left, chances[i] / 2);
    after[i] -= loss;
    left -= loss;
  }
  return after;
};
const CHANGES = [
  (chances) => chances,
  (chances) => chances.with(0, 0),
  even(0.05),
  even(0.1),
  clumped(0.05),
  clumped(0.1),
];

async function trial(size, rule, change, random) {
  const chances = Array.from({ length: size }, (_, i) =>
    i < 0.7 * size ? 0.99 : i < 0.9 * size ? 0.3 + 0.6 * random() : 0.05,
  );
  const changed = change(chances, random);
  const cases = chances.map((baseline, i) => ({
    weight: 1,
    heldOut: true,
    chance: { baseline, candidate: changed[i] },
    // Running totals of passes.
    drawn: { baseline: { suite: [0], case: [0] }, candidate: { suite: [0], case: [0] } },
  }));
  let calls = 0;
  const sampler = {
    async take(...samples) {
      for (const { cases, side, stage, count } of samples)
        for (const { chance, drawn } of cases)
          for (const totals = drawn[side][stage]; totals.length <= count; calls++)
            totals.push(totals.at(-1) + Number(random() < chance[side]));
      return true;
    },
    passes: (item, { side, stage, count }) => item.drawn[side][stage][count],
  };
  const first = { side: 'baseline', stage: 'suite', count: REPEATS, cases };
  await sampler.take(first);
  const stored =
    rule === 'stored'
      ? { draws: REPEATS, passes: new Map(cases.map((item) => [item, sampler.passes(item, first)])) }
      : undefined;
  const { verdict } = await runGate(sampler, cases, {
    repeats: REPEATS,
    stored,
    rule: rule === 'threshold' ? rule : 'adaptive',
  });
  return { blocked: verdict === 'block', extraCalls: calls - 2 * REPEATS * size };
}

test.for(REFERENCE)(
  '$cases cases, $rule: the gate blocks as often as the reference',
  async ({ cases, rule, blocks }) => {
    const random = seededRandom(2027 + cases);
    const measured = [];
    for (const [column, change] of CHANGES.entries()) {
      const trials = [];
      while (trials.length < (column ? TRIALS : 5 * TRIALS)) trials.push(await trial(cases, rule, change, random));
      const rate = trials.filter(({ blocked }) => blocked).length / trials.length;
      measured.push({ rate, extraCalls: sum(trials.map(({ extraCalls }) => extraCalls)) / trials.length });

      const expected = blocks[column] / 100;
      const error = Math.sqrt(expected * (1 - expected) * (1 / trials.length + 1 / 10_000));
      // Three standard errors, one trial, and the rounding of the reference.
      expect(Math.abs(rate - expected), `column ${column}: ${rate}`).toBeLessThanOrEqual(
        3 * error + 1 / trials.length + 0.0005,
      );
    }
    if (rule !== 'threshold') expect(measured[0].rate).toBeLessThanOrEqual(0.01);
    if (rule === 'live') expect(measured[1].rate).toBeGreaterThanOrEqual(0.97);
    if (process.env.GATE_TRIALS)
      console.log(
        `| ${[cases, rule, ...measured.map(({ rate }) => (100 * rate).toFixed(1)), Math.round(measured[0].extraCalls)].join(' | ')} |`,
      );
  },
  1_800_000,
);
