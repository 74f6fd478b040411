import type { GateResult } from '../engine/gate.ts';
import type { JudgeTrust } from '../judges/schemas.ts';
import { previewOf } from '../lib/messages.ts';
import { plural } from '../lib/text.ts';
import { describeMove } from '../runs/comparison/compare.ts';
import {
  gainOf,
  gapBetween,
  groupByTag,
  oldAndNew,
  type Pair,
  pairedTotals,
  scoresOf,
  tagTotals,
} from '../runs/comparison/pairs.ts';
import type { UncomparedCase } from '../runs/comparison/schemas.ts';
import type { StoredCase } from '../runs/execution.ts';
import { detectableDrop } from '../stats/detectable-drop.ts';
import type { Evidence } from './evidence.ts';
import type { Findings, Rule } from './schemas.ts';
import { MIN_CASES_FOR_TOTALS, revealable } from './seal.ts';

// This file decides what a check reveals. Nothing else of a held-out case leaves the worker.

const MAX_LISTED = 200;

const INCOMPLETE = {
  no_held_out_case: 'The dataset has no held-out case, so no regression could have shown. Add cases to that split.',
  baseline_passes_nothing:
    'The baseline passes no case, so nothing could have regressed. Add cases that it answers well.',
  draws_not_completed:
    'Some draws were not completed. Remove the cause and ask again: the check goes on from the draws that it has.',
};
const NOTHING_COMPARABLE = 'No held-out case is as it was when the baseline was recorded. Record the baseline again.';

/** What is known before any draw. */
export interface Setting {
  cases: readonly StoredCase[];
  inPrompt: readonly StoredCase[];
  notCompared: (UncomparedCase & { heldOut: boolean })[];
  repeats: number;
  rule: Rule;
  /** Draws a case of a recorded baseline. */
  storedDraws: number | undefined;
  startedAt: string;
}

type Scored = StoredCase & Pair;
type Decided = Exclude<GateResult<StoredCase>, { verdict: 'incomplete' }>;

const devIds = (cases: readonly StoredCase[]): string[] => cases.filter(({ heldOut }) => !heldOut).map(({ id }) => id);

function withoutResults(
  { cases, inPrompt, notCompared }: Setting,
  verdict: Findings['verdict'],
  summary: string,
): Findings {
  const empty = { totals: null, byTag: [], failuresByCheck: [] };
  const dev = devIds(cases).length;
  return {
    verdict,
    summary,
    blockedBy: [],
    warning: false,
    heldOut: { ...empty, cases: cases.length - dev, notCompared: notCompared.filter(({ heldOut }) => heldOut).length },
    dev: {
      ...empty,
      cases: dev,
      brokenCaseIds: [],
      moved: [],
      movedCount: 0,
      notComparedCount: notCompared.filter(({ heldOut }) => !heldOut).length,
      notCompared: notCompared
        .filter(({ heldOut }) => !heldOut)
        .slice(0, MAX_LISTED)
        .map(({ caseId, why }) => ({ caseId, why })),
      caseIdsInPrompt: devIds(inPrompt),
    },
    measures: null,
    devVersusHeldOut: null,
    oldVersusNew: null,
  };
}

export function incompleteFindings(setting: Setting, cause: keyof typeof INCOMPLETE): Findings {
  const isOutdated = cause === 'no_held_out_case' && setting.notCompared.some(({ heldOut }) => heldOut);
  return withoutResults(setting, 'incomplete', `Incomplete. ${isOutdated ? NOTHING_COMPARABLE : INCOMPLETE[cause]}`);
}

export function unfilledFindings(setting: Setting, variables: string[]): Findings {
  const lack = `Some cases have no value for ${variables.map((name) => `{{ ${name} }}`).join(', ')}, so nothing was run.`;
  return withoutResults(setting, 'incomplete', `Incomplete. ${lack} Give the dataset default variables.`);
}

export const fallsShort = ({ calibrated, kappa }: JudgeTrust, minKappa: number): boolean =>
  !calibrated || (kappa ?? -1) < minKappa;

/** Undefined where each judge agrees with people as well as the dataset asks. */
export function untrustedFindings(
  setting: Setting,
  judges: readonly JudgeTrust[],
  minKappa: number,
): Findings | undefined {
  const lacking = judges.filter((judge) => fallsShort(judge, minKappa));
  const demand = `The dataset asks for judges that agree with people at a kappa of ${minKappa} or more, so nothing was run.`;
  return lacking.length
    ? withoutResults(setting, 'incomplete', ['Incomplete.', demand, ...lacking.map(({ summary }) => summary)].join(' '))
    : undefined;
}

export function contaminatedFindings(setting: Setting): Findings {
  const summary =
    "Blocked. The candidate's prompt holds the text of a held-out case, so its result would show nothing. Remove the example, or have an admin unseal the case.";
  return { ...withoutResults(setting, 'block', summary), blockedBy: ['contamination'] };
}

function movedCases(cases: Scored[], brokenIds: string[]): Findings['dev']['moved'] {
  const broken = new Set(brokenIds);
  const rank = ({ id, baseline, candidate }: Scored): number => candidate - baseline - (broken.has(id) ? 2 : 0);
  return cases
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, MAX_LISTED)
    .map((item) => ({ ...describeMove(item, previewOf(item.input, 'user') ?? ''), broken: broken.has(item.id) }));
}

function summarise({ verdict, lastLook, broken, unconfirmed }: Decided, rule: Rule, showsTotals: boolean): string {
  const isAdaptive = rule === 'adaptive';
  const fell = isAdaptive ? 'by more than noise explains' : 'by more than 3 points';
  if (verdict === 'pass') {
    if (unconfirmed.length)
      return 'Passed, narrowly. A case went from always passing to always failing, but the baseline has too few draws to confirm it. Record it with more repeats.';
    if (lastLook.finding === 'doubt')
      return 'Passed, narrowly. The held-out pass rate fell, but not by enough to rule out noise.';
    return `Passed. The held-out pass rate did not fall ${fell}, and no case broke.`;
  }
  const dev = devIds(broken).length;
  const sealed = broken.length - dev;
  const cases = [
    dev > 0 && plural(dev, 'dev case'),
    sealed > 0 && (showsTotals ? plural(sealed, 'held-out case') : 'at least one held-out case'),
  ]
    .filter(Boolean)
    .join(' and ');
  return [
    'Blocked.',
    lastLook.finding === 'block' && `The held-out pass rate fell ${fell}.`,
    cases &&
      (isAdaptive
        ? `Fresh draws confirm that ${cases} broke.`
        : `In the first run, ${cases} went from always passing to always failing.`),
  ]
    .filter(Boolean)
    .join(' ');
}

export function findingsOf(setting: Setting, result: Decided, evidence: Evidence): Findings {
  const { firstRun, lastLook, broken, unconfirmed, verdict } = result;
  const scored = [...firstRun].map(([item, passes]) => ({
    ...item,
    baseline: passes.baseline / passes.baselineDraws,
    candidate: passes.candidate / passes.candidateDraws,
  }));
  const [dev, sealed] = [scored.filter(({ heldOut }) => !heldOut), scored.filter(({ heldOut }) => heldOut)];
  const shown = sealed.length >= MIN_CASES_FOR_TOTALS ? sealed : [];
  const sealedTotals = pairedTotals(shown);
  const brokenCaseIds = devIds(broken);
  const moved = dev.filter(({ baseline, candidate }) => baseline !== candidate);
  const base = withoutResults(setting, verdict, summarise(result, setting.rule, shown.length > 0));

  return {
    ...base,
    blockedBy: (['suite', 'case'] as const).filter((check) =>
      check === 'suite' ? lastLook.finding === 'block' : broken.length > 0,
    ),
    warning: verdict === 'pass' && (lastLook.finding === 'doubt' || unconfirmed.length > 0),
    heldOut: {
      ...base.heldOut,
      totals: sealedTotals && {
        ...sealedTotals,
        pValue: lastLook.pValue,
        looks: lastLook.number,
        detectableDrop:
          setting.rule === 'adaptive'
            ? detectableDrop(
                scoresOf(shown, (item) => item.baseline),
                setting.repeats,
                setting.storedDraws,
              )
            : null,
        brokenCases: broken.length - brokenCaseIds.length,
      },
      byTag: tagTotals(revealable(groupByTag(shown), shown)),
      failuresByCheck: evidence.failures('held-out', revealable(evidence.groupByCheck(shown), shown)),
    },
    dev: {
      ...base.dev,
      totals: pairedTotals(dev),
      byTag: tagTotals(groupByTag(dev)),
      failuresByCheck: evidence.failures('dev', evidence.groupByCheck(dev)),
      brokenCaseIds,
      moved: movedCases(moved, brokenCaseIds),
      movedCount: moved.length,
    },
    measures: evidence.measures,
    devVersusHeldOut: gapBetween('gains', [dev, shown], gainOf),
    oldVersusNew: gapBetween('gains', oldAndNew(dev, setting.startedAt), gainOf),
  };
}
