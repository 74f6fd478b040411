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

async function gate(cases, passes, options) {
  const sampler = scriptedSampler(passes);
  return { ...(await runGate(sampler, cases, { repeats: 3, ...options })), sampler };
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

describe('against a stored baseline', () => {
  const allPassed = (cases, draws) => ({ stored: { draws, passes: new Map(cases.map((item) => [item, draws])) } });

  test.for([
    { draws: 3, extra: 37 },
    { draws: 9, extra: 4 },
  ])('with $draws draws a case, $extra more failures prove a case broken', async ({ draws, extra }) => {
    const cases = suite(100);
    const { broken, sampler } = await gate(cases, ({ id }) => id !== 7, allPassed(cases, draws));
    const counts = [sampler.count(cases[7], 'candidate', 'case'), sampler.count(cases[7], 'baseline', 'suite')];
    expect([broken, counts]).toEqual([[cases[7]], [extra, 0]]);
  });

  test('one pass clears a suspect', async () => {
    const cases = suite(100);
    const { verdict, sampler } = await gate(
      cases,
      ({ id }, { repeat }) => id !== 7 || repeat === 5,
      allPassed(cases, 3),
    );
    expect([verdict, sampler.count(cases[7], 'candidate', 'case')]).toEqual(['pass', 6]);
  });

  test('a fall that no streak could prove is unconfirmed, and does not block', async () => {
    const cases = suite(100);
    expect(await gate(cases, ({ id }) => id !== 7, allPassed(cases, 1))).toMatchObject({
      verdict: 'pass',
      unconfirmed: [cases[7]],
    });
  });
});

test.for([
  { failing: 3, verdict: 'pass' },
  { failing: 4, verdict: 'block' },
])(
  'the threshold rule gives $verdict at a drop of $failing points, with no extra draw',
  async ({ failing, verdict }) => {
    const cases = suite(100);
    const result = await gate(
      cases,
      ({ id }, { side, repeat }) => side === 'baseline' || id >= 3 * failing || repeat > 0,
      { rule: 'threshold' },
    );
    expect([result.verdict, result.sampler.count(cases[0], 'candidate', 'suite')]).toEqual([verdict, 3]);
  },
);
