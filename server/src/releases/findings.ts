import type { GateResult } from '../engine/gate.ts';
import { previewOf } from '../lib/messages.ts';
import { plural } from '../lib/text.ts';
import type { StoredCase } from '../runs/execution.ts';
import { detectableDrop } from '../stats/detectable-drop.ts';
import { pairedChange, passRate, type Weighted } from '../stats/interval.ts';
import type { Findings, MovedCase, SplitTotals } from './schemas.ts';

/** Totals over fewer held-out cases would give single results away. */
export const MIN_CASES_FOR_TOTALS = 10;
const MAX_MOVED_CASES = 200;

const INCOMPLETE = {
  no_held_out_case: 'The dataset has no held-out case, so no regression could have shown. Add cases to that split.',
  baseline_passes_nothing:
    'The baseline passes no case, so nothing could have regressed. Add cases that it answers well.',
  draws_not_completed:
    'Some draws were not completed. Remove the cause and ask again: the check goes on from the draws that it has.',
};

interface Scored extends StoredCase {
  baseline: number;
  candidate: number;
}

const scoresOf = (cases: Scored[], score: (item: Scored) => number): Weighted[] =>
  cases.map((item) => ({ value: score(item), weight: item.weight }));

function totalsOf(cases: Scored[]): SplitTotals | null {
  const baseline = passRate(scoresOf(cases, (item) => item.baseline));
  const candidate = passRate(scoresOf(cases, (item) => item.candidate));
  const change = pairedChange(scoresOf(cases, (item) => item.candidate - item.baseline));
  if (!baseline || !candidate || !change) return null;
  return {
    baselinePassRate: baseline.estimate,
    baselinePassRateInterval: [baseline.lower, baseline.upper],
    candidatePassRate: candidate.estimate,
    candidatePassRateInterval: [candidate.lower, candidate.upper],
    change: change.estimate,
    changeInterval: [change.lower, change.upper],
  };
}

function movedCases(cases: Scored[], brokenIds: string[]): MovedCase[] {
  const rank = ({ id, baseline, candidate }: Scored): number => candidate - baseline - (brokenIds.includes(id) ? 2 : 0);
  return cases
    .filter(({ baseline, candidate }) => baseline !== candidate)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MAX_MOVED_CASES)
    .map(({ id, input, tags, baseline, candidate }) => ({
      caseId: id,
      inputPreview: previewOf(input, 'user') ?? '',
      tags,
      baselinePassRate: baseline,
      candidatePassRate: candidate,
      broken: brokenIds.includes(id),
    }));
}

function summarise({ blockedBy, warning, heldOut, dev }: Omit<Findings, 'summary'>, heldOutBroke: boolean): string {
  if (!blockedBy.length) {
    return warning
      ? 'Passed, narrowly. The held-out pass rate fell, but not by enough to rule out noise.'
      : 'Passed. The held-out pass rate did not fall by more than noise explains, and no case broke.';
  }
  const broken = [
    dev.brokenCaseIds.length > 0 && plural(dev.brokenCaseIds.length, 'dev case'),
    heldOutBroke &&
      (heldOut.totals ? plural(heldOut.totals.brokenCases, 'held-out case') : 'at least one held-out case'),
  ].filter(Boolean);
  return [
    'Blocked.',
    blockedBy.includes('suite') && 'The held-out pass rate fell by more than noise explains.',
    broken.length > 0 && `Fresh draws confirm that ${broken.join(' and ')} broke.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Decides what a check reveals. Nothing else of a held-out case leaves the worker. */
export function findingsOf(result: GateResult<StoredCase>, cases: readonly StoredCase[], repeats: number): Findings {
  if (result.verdict === 'incomplete') {
    const heldOut = cases.filter((item) => item.heldOut).length;
    return {
      summary: `Incomplete. ${INCOMPLETE[result.cause]}`,
      blockedBy: [],
      warning: false,
      heldOut: { cases: heldOut, totals: null },
      dev: { cases: cases.length - heldOut, totals: null, brokenCaseIds: [], moved: [] },
    };
  }

  const { firstRun, lastLook, broken, verdict } = result;
  const scored = (heldOut: boolean): Scored[] =>
    [...firstRun]
      .filter(([item]) => item.heldOut === heldOut)
      .map(([item, passes]) => ({
        ...item,
        baseline: passes.baseline / repeats,
        candidate: passes.candidate / repeats,
      }));
  const [sealed, dev] = [scored(true), scored(false)];
  const brokenCaseIds = broken.filter((item) => !item.heldOut).map(({ id }) => id);
  const brokenCases = broken.length - brokenCaseIds.length;
  const sealedTotals = sealed.length >= MIN_CASES_FOR_TOTALS ? totalsOf(sealed) : null;

  const findings = {
    blockedBy: (['suite', 'case'] as const).filter((check) =>
      check === 'suite' ? lastLook.finding === 'block' : broken.length > 0,
    ),
    warning: verdict === 'pass' && lastLook.finding === 'doubt',
    heldOut: {
      cases: sealed.length,
      totals: sealedTotals && {
        ...sealedTotals,
        pValue: lastLook.pValue,
        looks: lastLook.number,
        detectableDrop: detectableDrop(
          scoresOf(sealed, (item) => item.baseline),
          repeats,
        ),
        brokenCases,
      },
    },
    dev: { cases: dev.length, totals: totalsOf(dev), brokenCaseIds, moved: movedCases(dev, brokenCaseIds) },
  };
  return { summary: summarise(findings, brokenCases > 0), ...findings };
}
