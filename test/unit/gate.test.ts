import { describe, expect, test } from 'vitest';
import { runGate } from '../../server/src/engine/gate.ts';

/** `passes(item, {side, stage, repeat})` decides each draw once. Null is a draw that is not completed. */
function scriptedSampler(passes) {
  const drawn = new Map();
  const drawsOf = (item, { side, stage }) => {
    const key = `${item.id} ${side} ${stage}`;
    return drawn.get(key) ?? drawn.set(key, []).get(key);
  };
  return {
    count: (item, side, stage) => drawsOf(item, { side, stage }).length,
    async take(...samples) {
      let complete = true;
      for (const { cases, side, stage, count } of samples) {
        for (const item of cases) {
          const draws = drawsOf(item, { side, stage });
          while (draws.length < count) draws.push(passes(item, { side, stage, repeat: draws.length }));
          complete &&= !draws.includes(null);
        }
      }
      return complete;
    },
    passes: (item, sample) => drawsOf(item, sample).slice(0, sample.count).filter(Boolean).length,
  };
}

const suite = (size, fields) =>
  Array.from({ length: size }, (_, id) => ({ id, weight: 1, heldOut: true, ...fields?.(id) }));

async function gate(cases, passes) {
  const sampler = scriptedSampler(passes);
  return { ...(await runGate(sampler, cases, { repeats: 3 })), sampler };
}

describe('the rule', () => {
  test('an unchanged candidate passes after one look', async () => {
    const cases = suite(20);
    const { verdict, lastLook, sampler } = await gate(cases, () => true);
    expect([verdict, lastLook.number, sampler.count(cases[0], 'candidate', 'suite')]).toEqual(['pass', 1, 3]);
  });

  test('one broken case blocks, on 10 fresh draws a side', async () => {
    const cases = suite(100);
    const { verdict, broken, sampler } = await gate(cases, ({ id }, { side }) => side === 'baseline' || id !== 7);
    expect([verdict, broken]).toEqual(['block', [cases[7]]]);
    expect([sampler.count(cases[7], 'baseline', 'case'), sampler.count(cases[7], 'candidate', 'case')]).toEqual([
      10, 10,
    ]);
  });

  test('two passes in four fresh draws clear a suspect', async () => {
    const cases = suite(100);
    const { verdict, sampler } = await gate(
      cases,
      ({ id }, { side, stage, repeat }) => side === 'baseline' || id !== 7 || (stage === 'case' && repeat >= 2),
    );
    expect([
      verdict,
      sampler.count(cases[7], 'candidate', 'case'),
      sampler.count(cases[7], 'baseline', 'case'),
    ]).toEqual(['pass', 4, 0]);
  });

  test.for([
    { suspects: 5, verdict: 'block' },
    { suspects: 6, verdict: 'pass' },
  ])('8 against 0 with $suspects suspects is a $verdict', async ({ suspects, verdict }) => {
    const cases = suite(30, (id) => ({ heldOut: id >= 10 }));
    const result = await gate(cases, ({ id }, { side, stage, repeat }) => {
      if (stage === 'suite') return side === 'baseline' || id >= suspects;
      return id > 0 || (side === 'baseline' && repeat < 8);
    });
    expect(result.verdict).toBe(verdict);
  });

  test('at most 20 suspects are drawn again', async () => {
    const cases = suite(50);
    const { broken } = await gate(cases, (_, { side }) => side === 'baseline');
    expect(broken).toEqual(cases.slice(0, 20));
  });

  test('a doubtful fall takes more looks, and the first run is what is reported', async () => {
    const cases = suite(30);
    const { verdict, lastLook, firstRun } = await gate(
      cases,
      ({ id }, { side, repeat }) => side === 'baseline' || id >= 3 || repeat % 3 > 0,
    );
    expect([verdict, lastLook.number, firstRun.get(cases[0])]).toMatchObject([
      'block',
      3,
      { baseline: 3, candidate: 2, candidateDraws: 3 },
    ]);
  });

  test('a sure fall of under 2 points does not block', async () => {
    const { verdict, lastLook } = await gate(
      suite(500),
      ({ id }, { side, repeat }) => side === 'baseline' || id >= 20 || repeat > 0,
    );
    expect(lastLook.pValue).toBeLessThan(0.001);
    expect(verdict).toBe('pass');
  });

  test('gains on dev cannot hide a loss on held-out', async () => {
    const cases = suite(100, (id) => ({ heldOut: id < 20 }));
    const { verdict, lastLook } = await gate(cases, ({ heldOut }, { side, repeat }) =>
      heldOut ? side === 'baseline' || repeat > 0 : side === 'candidate',
    );
    expect([verdict, lastLook.finding]).toEqual(['block', 'block']);
  });

  test.for([
    { cause: 'no_held_out_case', cases: suite(20, () => ({ heldOut: false })), passes: () => true },
    { cause: 'baseline_passes_nothing', cases: suite(20), passes: (_, { side }) => side === 'candidate' },
    { cause: 'draws_not_completed', cases: suite(20), passes: ({ id }, { repeat }) => id + repeat > 0 || null },
    {
      cause: 'draws_not_completed',
      cases: suite(99),
      passes: ({ id }, { side, stage }) => (stage === 'case' ? null : id > 0 || side === 'baseline'),
    },
  ])('is incomplete for $cause', async ({ cause, cases, passes }) => {
    expect(await gate(cases, passes)).toMatchObject({ verdict: 'incomplete', cause });
  });
});

describe('on a noisy suite of 50 cases', () => {
  async function blockRate(trials, candidateChance) {
    let state = 2027;
    const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
    let blocks = 0;
    for (let trial = 0; trial < trials; trial++) {
      const cases = suite(50, (id) => ({ chance: id < 35 ? 0.99 : id < 45 ? 0.3 + 0.6 * random() : 0.05 }));
      const { verdict } = await gate(
        cases,
        (item, { side }) => random() < (side === 'baseline' ? item.chance : candidateChance(item)),
      );
      if (verdict === 'block') blocks++;
    }
    return blocks / trials;
  }

  test('at most 1% of unchanged candidates are blocked', async () => {
    expect(await blockRate(3000, ({ chance }) => chance)).toBeLessThanOrEqual(0.01);
  });

  test('one broken case is caught at least 97% of the time', async () => {
    expect(await blockRate(500, ({ id, chance }) => (id ? chance : 0))).toBeGreaterThanOrEqual(0.97);
  });

  test('an even drop of 10 points is caught at least 90% of the time', async () => {
    expect(await blockRate(500, ({ chance }) => chance * (1 - 0.1 / 0.818))).toBeGreaterThanOrEqual(0.9);
  });
});
