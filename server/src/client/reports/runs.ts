import type { Correction } from '../../judges/schemas.ts';
import { percent, plural } from '../../lib/text.ts';
import type { Baseline } from '../../releases/schemas.ts';
import type { Comparison } from '../../runs/comparison/schemas.ts';
import { describeTarget } from '../../runs/describe-target.ts';
import type { RunEstimate, RunHead, RunReport } from '../../runs/schemas.ts';
import type { Document } from './document.ts';
import {
  describeAnswers,
  describeChange,
  drawFacts,
  gapFact,
  judgeFacts,
  listFact,
  movedTable,
  uncomparedTable,
  unfilledFact,
  usd,
  within,
} from './phrases.ts';

/** `comparison` is with the dataset's pinned run. */
export type DevReport = RunReport & { rerun?: RunReport; comparison: Comparison | null };

function describeUnfinished({ status, error }: RunHead): string {
  return `Incomplete. ${error ?? (status === 'incomplete' ? 'Some draws were not completed.' : `It was ${status}.`)}`;
}

function describeRate(run: RunReport): string {
  const { status, passRate, passRateInterval } = run;
  const rate = passRate !== null && passRateInterval && `${percent(passRate)} ${within(passRateInterval, percent)}`;
  if (status === 'complete' && rate) return `The pass rate is ${rate}.`;
  return describeUnfinished(run) + (rate ? ` Over the completed ones, the pass rate is ${rate}.` : '');
}

function describeCorrection({ passRate, passRateInterval, labels, labelsNeeded }: Correction): string {
  const more = `${plural(labelsNeeded, 'more label')} of this run's outputs`;
  if (passRate === null || !passRateInterval) return `for judge error: not yet, it needs ${more}`;
  const rate = `for judge error, by ${plural(labels, 'label')}: ${percent(passRate)} ${within(passRateInterval, percent)}`;
  return labelsNeeded ? `${rate}; rough until it has ${more}` : rate;
}

function describePinned({ baseline, cases, totals }: Comparison): string {
  const change = totals ? `${plural(cases, 'shared case')}: ${describeChange(totals)}` : 'no case could be compared';
  return `against ${describeTarget(baseline.target)}, ${change}`;
}

export function runDocument(run: DevReport, link: string): Document {
  const { comparison, rerun } = run;
  const failing = Object.entries(run.passRateByCase).filter(([, rate]) => rate === 0);
  return {
    summary: describeRate(run),
    facts: [
      ['Target', describeTarget(run.target)],
      ['Dataset', `${run.dataset} at revision ${run.datasetRevision}: ${plural(run.cases, 'dev case')}`],
      run.fewCases && ['Caution', 'under 10 cases count, so the interval is rough'],
      ...judgeFacts(run.judges),
      run.correction && ['Corrected', describeCorrection(run.correction)],
      rerun && ['Rerun', `It fell below the previous run of ${run.series}, and was run again. ${describeRate(rerun)}`],
      comparison && ['Pinned', describePinned(comparison)],
      listFact(
        'Failing',
        failing.map(([id]) => id),
      ),
      listFact('Flaky', run.flakyCaseIds),
      listFact('In prompt', run.caseIdsInPrompt),
      gapFact(run.oldVersusNew, 'old cases', 'new ones'),
      ['Answers', describeAnswers(run)],
      unfilledFact(run.missingVariables),
      ...drawFacts(run),
      run.cachedDraws > 0 && ['Cached', plural(run.cachedDraws, 'answer')],
    ],
    tables: [
      {
        title: 'Failures by kind of check',
        head: ['Check', 'Draws'],
        rows: Object.entries(run.failuresByCheck).map(([name, draws]) => [name, `${draws}`]),
      },
      {
        title: 'By tag',
        head: ['Tag', 'Cases', 'Pass rate'],
        rows: run.byTag
          .toSorted((a, b) => a.passRate - b.passRate)
          .map(({ tag, cases, passRate }) => [tag, `${cases}`, percent(passRate)]),
      },
      ...(comparison
        ? [
            movedTable('Cases that fell', comparison.fell.items, comparison.fell.count),
            movedTable('Cases that rose', comparison.rose.items, comparison.rose.count),
            uncomparedTable(comparison.notCompared.items, comparison.notCompared.count),
          ]
        : []),
    ],
    link,
  };
}

export function baselineDocument(recording: Baseline & { wasStored: boolean }): Document {
  const { status, wasStored, dataset, datasetRevision, cases, repeats } = recording;
  const done = wasStored ? 'It was recorded before, so nothing was run. --refresh records it anew.' : 'Recorded.';
  return {
    summary:
      status === 'complete' ? done : `${describeUnfinished(recording)} Ask again, and it goes on from its draws.`,
    facts: [
      ['Baseline', describeTarget(recording.target)],
      ['Dataset', `${dataset} at revision ${datasetRevision}: ${plural(cases, 'case')}, ${repeats} draws each`],
      ...drawFacts(recording),
    ],
    tables: [],
  };
}

export function estimateDocument(estimate: RunEstimate): Document {
  const { cases, draws, costUsd, worstCostUsd, budgetLeftUsd } = estimate;
  const cost = costUsd === null ? 'at an unknown cost' : `for about ${usd(costUsd)}`;
  return {
    summary: estimate.stored
      ? 'Nothing was run, and nothing would be: this comparison has its verdict already.'
      : `Nothing was run. It would take ${plural(draws, 'draw')} of ${plural(cases, 'case')}, ${cost}.`,
    facts: [
      worstCostUsd !== null && worstCostUsd !== costUsd && ['At worst', `${usd(worstCostUsd)}, if it must draw again`],
      listFact('Unpriced', estimate.unpriced),
      unfilledFact(estimate.missingVariables),
      budgetLeftUsd !== null && ['Budget', `${usd(budgetLeftUsd)} is left today`],
    ],
    tables: [],
  };
}
