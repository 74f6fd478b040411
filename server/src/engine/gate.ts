import { MIN_DROP } from '../stats/detectable-drop.ts';
import { fallPValue, type PairedPasses } from '../stats/exact-test.ts';
import { weightedMean } from '../stats/interval.ts';
import { ROUNDING } from '../stats/rounding.ts';
import {
  checkCasesLive,
  checkCasesStored,
  type CaseFindings,
  compare,
  fellOutright,
  type StoredPasses,
} from './case-check.ts';
import type { Sampler } from './runner.ts';

// The three `block` levels and the case check's 0.002 add up to the promise: at most 1% of unchanged candidates are blocked.
const LOOKS = [
  { block: 0.001, doubt: 0.15 },
  { block: 0.002, doubt: 0.05 },
  { block: 0.005, doubt: 0.05 },
] as const;
const THRESHOLD_DROP = 0.03;

export interface GateCase {
  weight: number;
  heldOut: boolean;
}

export interface GateOptions<Item> {
  repeats: number;
  /** `threshold` takes no extra draws, and promises nothing about false blocks. */
  rule?: 'adaptive' | 'threshold';
  /** The baseline's results, where it is not called again. */
  stored?: StoredPasses<Item>;
}

export interface Look {
  number: number;
  pValue: number;
  finding: 'block' | 'doubt' | 'clear';
}

export type GateResult<Item> =
  | { verdict: 'incomplete'; cause: 'no_held_out_case' | 'baseline_passes_nothing' | 'draws_not_completed' }
  | (CaseFindings<Item> & {
      verdict: 'pass' | 'block';
      /** Each case's passes in the first run, the only one that may be reported: more are taken only when it looks bad. */
      firstRun: Map<Item, PairedPasses>;
      lastLook: Look;
    });

async function lookAtSuite<Item extends GateCase>(
  sampler: Sampler<Item>,
  suite: Item[],
  { repeats, rule, stored }: GateOptions<Item>,
  number: number,
): Promise<Look | undefined> {
  const levels = LOOKS[number - 1];
  const compared = await compare(sampler, 'suite', suite, number * repeats, stored);
  if (!compared || !levels) return undefined;
  const passes = [...compared.values()];
  const pValue = fallPValue(passes);
  const drop = weightedMean(
    passes.map((one) => ({
      value: one.baseline / one.baselineDraws - one.candidate / one.candidateDraws,
      weight: one.weight,
    })),
  );
  if (rule === 'threshold') return { number, pValue, finding: drop > THRESHOLD_DROP + ROUNDING ? 'block' : 'clear' };
  const matters = drop >= MIN_DROP - ROUNDING;
  return {
    number,
    pValue,
    finding: !matters || pValue > levels.doubt ? 'clear' : pValue > levels.block ? 'doubt' : 'block',
  };
}

/**
 * The gate; docs/release-checks.md gives the rule. Its path depends only on the draws, so running it
 * again over stored draws resumes it.
 */
export async function runGate<Item extends GateCase>(
  sampler: Sampler<Item>,
  cases: readonly Item[],
  options: GateOptions<Item>,
): Promise<GateResult<Item>> {
  const { repeats, rule, stored } = options;
  const unfinished = { verdict: 'incomplete', cause: 'draws_not_completed' } as const;
  const nothingToLose = { verdict: 'incomplete', cause: 'baseline_passes_nothing' } as const;
  const suite = cases.filter(({ heldOut }) => heldOut);
  if (!suite.length) return { verdict: 'incomplete', cause: 'no_held_out_case' };
  if (stored && !cases.some((item) => stored.passes.get(item))) return nothingToLose;

  const firstRun = await compare(sampler, 'suite', cases, repeats, stored);
  if (!firstRun) return unfinished;
  if (![...firstRun.values()].some(({ baseline }) => baseline > 0)) return nothingToLose;

  let lastLook = await lookAtSuite(sampler, suite, options, 1);
  const checked =
    rule === 'threshold'
      ? { broken: fellOutright(firstRun), unconfirmed: [] }
      : await (stored
          ? checkCasesStored(sampler, firstRun, repeats, stored.draws)
          : checkCasesLive(sampler, firstRun, repeats));
  // Once the suite has blocked, the case check only names cases, and an outage in it changes no verdict.
  const found = checked ?? (lastLook?.finding === 'block' ? { broken: [], unconfirmed: [] } : undefined);
  if (!found) return unfinished;
  while (!found.broken.length && lastLook?.finding === 'doubt' && lastLook.number < LOOKS.length)
    lastLook = await lookAtSuite(sampler, suite, options, lastLook.number + 1);
  if (!lastLook) return unfinished;
  return {
    verdict: found.broken.length || lastLook.finding === 'block' ? 'block' : 'pass',
    firstRun,
    lastLook,
    ...found,
  };
}
