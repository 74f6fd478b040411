import { fallPValue, type PairedPasses } from '../stats/exact-test.ts';
import { failureStreak } from '../stats/failure-streak.ts';
import type { Sample, Sampler } from './runner.ts';

/** The case check's share of the gate's 1% of false blocks. */
export const CASE_BUDGET = 0.002;
const MAX_SUSPECTS = 20;
const SCREENING_DRAWS = 4;
const PASSES_THAT_CLEAR = 2;
const CONFIRMING_DRAWS = 10;

/** A recorded baseline: each case's passes among the same number of draws. */
export interface StoredPasses<Item> {
  draws: number;
  passes: ReadonlyMap<Item, number>;
}

export interface CaseFindings<Item> {
  broken: Item[];
  /** They look broken, but the baseline has too few draws for any number of failures to prove it. */
  unconfirmed: Item[];
}

/** Brings each case to `count` draws on each side that can be called. Undefined when a draw was not completed. */
export async function compare<Item extends { weight: number }>(
  sampler: Sampler<Item>,
  stage: Sample<Item>['stage'],
  cases: readonly Item[],
  count: number,
  stored?: StoredPasses<Item>,
): Promise<Map<Item, PairedPasses> | undefined> {
  const baseline = { side: 'baseline', stage, count, cases } as const;
  const candidate = { ...baseline, side: 'candidate' } as const;
  if (!(await sampler.take(...(stored ? [] : [baseline]), candidate))) return undefined;
  return new Map(
    cases.map((item) => [
      item,
      {
        baseline: stored ? (stored.passes.get(item) ?? 0) : sampler.passes(item, baseline),
        candidate: sampler.passes(item, candidate),
        baselineDraws: stored?.draws ?? count,
        candidateDraws: count,
        weight: item.weight,
      },
    ]),
  );
}

/** The cases that went from always passing to always failing. */
export function fellOutright<Item>(firstRun: Map<Item, PairedPasses>): Item[] {
  return [...firstRun]
    .filter(([, one]) => one.baseline === one.baselineDraws && one.candidate === 0)
    .map(([item]) => item);
}

/** Tests suspects on fresh draws alone, since the draws that made them suspects were picked for looking bad. */
export async function checkCasesLive<Item extends { weight: number }>(
  sampler: Sampler<Item>,
  firstRun: Map<Item, PairedPasses>,
  repeats: number,
): Promise<CaseFindings<Item> | undefined> {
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
  const broken = [...fresh].filter(([, passes]) => fallPValue([passes]) <= CASE_BUDGET / suspects.length);
  return { broken: broken.map(([item]) => item), unconfirmed: [] };
}

/** Draws each suspect until it passes once, or has failed too often in a row for chance. */
export async function checkCasesStored<Item>(
  sampler: Sampler<Item>,
  firstRun: Map<Item, PairedPasses>,
  repeats: number,
  baselineDraws: number,
): Promise<CaseFindings<Item> | undefined> {
  const suspects = fellOutright(firstRun);
  const streak = failureStreak(firstRun.size, baselineDraws, CASE_BUDGET);
  if (streak === null) return { broken: [], unconfirmed: suspects };

  // One broken case blocks, so a candidate that breaks hundreds need not pay for proving each.
  for (let start = 0; start < suspects.length; start += MAX_SUSPECTS) {
    let failing = suspects.slice(start, start + MAX_SUSPECTS);
    for (let count = 1; failing.length && repeats + count <= streak; count++) {
      const sample = { side: 'candidate', stage: 'case', count, cases: failing } as const;
      if (!(await sampler.take(sample))) return undefined;
      failing = failing.filter((item) => sampler.passes(item, sample) === 0);
    }
    if (failing.length) return { broken: failing, unconfirmed: [] };
  }
  return { broken: [], unconfirmed: [] };
}
