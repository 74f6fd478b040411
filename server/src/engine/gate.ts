import { MIN_DROP } from '../stats/detectable-drop.ts';
import { fallPValue, type PairedPasses } from '../stats/exact-test.ts';
import { weightedMean } from '../stats/interval.ts';
import type { Sample, Sampler } from './runner.ts';

// The three `block` levels and CASE_BUDGET add up to the promise: at most 1% of unchanged candidates are blocked.
const LOOKS = [
  { block: 0.001, doubt: 0.15 },
  { block: 0.002, doubt: 0.05 },
  { block: 0.005, doubt: 0.05 },
] as const;
const CASE_BUDGET = 0.002;
const MAX_SUSPECTS = 20;
const SCREENING_DRAWS = 4;
const PASSES_THAT_CLEAR = 2;
const CONFIRMING_DRAWS = 10;
const ROUNDING = 1e-9;

export interface GateCase {
  weight: number;
  heldOut: boolean;
}

export interface Look {
  number: number;
  pValue: number;
  finding: 'block' | 'doubt' | 'clear';
}

export type GateResult<Item> =
  | { verdict: 'incomplete'; cause: 'no_held_out_case' | 'baseline_passes_nothing' | 'draws_not_completed' }
  | {
      verdict: 'pass' | 'block';
      /** Each case's passes in the first run, the only one that may be reported: more are taken only when it looks bad. */
      firstRun: Map<Item, PairedPasses>;
      lastLook: Look;
      broken: Item[];
    };

type Stage = Sample<unknown>['stage'];

/** Brings each case to `count` draws a side. Undefined when a draw was not completed. */
async function compare<Item extends GateCase>(
  sampler: Sampler<Item>,
  stage: Stage,
  cases: readonly Item[],
  count: number,
): Promise<Map<Item, PairedPasses> | undefined> {
  const baseline = { side: 'baseline', stage, count, cases } as const;
  const candidate = { ...baseline, side: 'candidate' } as const;
  if (!(await sampler.take(baseline, candidate))) return undefined;
  return new Map(
    cases.map((item) => [
      item,
      {
        baseline: sampler.passes(item, baseline),
        candidate: sampler.passes(item, candidate),
        baselineDraws: count,
        candidateDraws: count,
        weight: item.weight,
      },
    ]),
  );
}

async function lookAtSuite<Item extends GateCase>(
  sampler: Sampler<Item>,
  suite: Item[],
  repeats: number,
  number: number,
): Promise<Look | undefined> {
  const draws = number * repeats;
  const levels = LOOKS[number - 1];
  const compared = await compare(sampler, 'suite', suite, draws);
  if (!compared || !levels) return undefined;
  const passes = [...compared.values()];
  const pValue = fallPValue(passes);
  const drop = weightedMean(
    passes.map(({ baseline, candidate, weight }) => ({ value: (baseline - candidate) / draws, weight })),
  );
  const matters = drop >= MIN_DROP - ROUNDING;
  return {
    number,
    pValue,
    finding: !matters || pValue > levels.doubt ? 'clear' : pValue > levels.block ? 'doubt' : 'block',
  };
}

/** Tests suspects on fresh draws alone, since the draws that made them suspects were picked for looking bad. */
async function findBroken<Item extends GateCase>(
  sampler: Sampler<Item>,
  firstRun: Map<Item, PairedPasses>,
  repeats: number,
): Promise<Item[] | undefined> {
  const suspects = [...firstRun]
    .map(([item, { baseline, candidate }]) => ({ item, fall: baseline - candidate }))
    .filter(({ fall }) => fall > repeats / 2)
    .sort((a, b) => b.fall - a.fall)
    .slice(0, MAX_SUSPECTS)
    .map(({ item }) => item);

  const screening = { side: 'candidate', stage: 'case', count: SCREENING_DRAWS, cases: suspects } as const;
  if (!(await sampler.take(screening))) return undefined;
  const uncleared = suspects.filter((item) => sampler.passes(item, screening) < PASSES_THAT_CLEAR);
  const fresh = await compare(sampler, 'case', uncleared, CONFIRMING_DRAWS);
  if (!fresh) return undefined;
  return [...fresh].filter(([, passes]) => fallPValue([passes]) <= CASE_BUDGET / suspects.length).map(([item]) => item);
}

/**
 * The adaptive gate with a live baseline; docs/release-checks.md gives the rule. Its path depends
 * only on the draws, so running it again over stored draws resumes it.
 */
export async function runGate<Item extends GateCase>(
  sampler: Sampler<Item>,
  cases: readonly Item[],
  repeats: number,
): Promise<GateResult<Item>> {
  const unfinished = { verdict: 'incomplete', cause: 'draws_not_completed' } as const;
  const suite = cases.filter(({ heldOut }) => heldOut);
  if (!suite.length) return { verdict: 'incomplete', cause: 'no_held_out_case' };

  const firstRun = await compare(sampler, 'suite', cases, repeats);
  if (!firstRun) return unfinished;
  if (![...firstRun.values()].some(({ baseline }) => baseline > 0))
    return { verdict: 'incomplete', cause: 'baseline_passes_nothing' };

  let lastLook = await lookAtSuite(sampler, suite, repeats, 1);
  // Once the suite has blocked, the case check only names cases, and an outage in it changes no verdict.
  const broken = (await findBroken(sampler, firstRun, repeats)) ?? (lastLook?.finding === 'block' ? [] : undefined);
  if (!broken) return unfinished;
  while (!broken.length && lastLook?.finding === 'doubt' && lastLook.number < LOOKS.length) {
    lastLook = await lookAtSuite(sampler, suite, repeats, lastLook.number + 1);
  }
  if (!lastLook) return unfinished;
  return { verdict: broken.length || lastLook.finding === 'block' ? 'block' : 'pass', firstRun, lastLook, broken };
}
