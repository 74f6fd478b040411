import { raiseAlert } from '../alerts/queries.ts';
import { subjectsOfRun } from '../alerts/subjects.ts';
import type { Jobs } from '../db/jobs.ts';
import type { Database } from '../db/tables.ts';
import { stringifyJson } from '../lib/json.ts';
import { percent } from '../lib/text.ts';
import { ROUNDING } from '../stats/rounding.ts';
import { pairRuns } from './comparison/compare.ts';
import { pairedTotals } from './comparison/pairs.ts';
import type { ClaimedRun } from './lease.ts';
import { getRun, runsOf } from './queries.ts';
import { queueRun } from './start.ts';
import { describeTarget } from './describe-target.ts';

const SUSPICIOUS_DROP = 0.05;

function rerunOf(run: ClaimedRun, comparedWith: string): Parameters<typeof queueRun>[2] {
  const { projectId, kind, datasetId, datasetRevision, caseIds, targetKey, repeats, cases } = run;
  const { judgeModel, estimatedDrawUsd, series, startedBy } = run;
  return {
    ...{ projectId, kind, datasetId, datasetRevision, caseIds, targetKey, repeats, cases },
    ...{ judgeModel, estimatedDrawUsd, series, startedBy },
    judgeVersions: stringifyJson(run.judgeVersions),
    target: stringifyJson(run.target),
    options: stringifyJson(run.options),
    missingVariables: stringifyJson(run.missingVariables),
    trigger: 'rerun',
    rerunOf: run.id,
    comparedWith,
  };
}

/**
 * For a complete run of a series. One that fell by 5 points or more is run again, and the rerun raises an alert if it is
 * lower too. Only the cases that both runs share count, so that adding hard cases is no drop.
 */
export async function followUp(tx: Database, jobs: Jobs, run: ClaimedRun): Promise<void> {
  if (!run.series) return;
  const previous = await runsOf(tx, run.projectId, 'dev', { series: run.series })
    .where((eb) => eb.and({ datasetId: run.datasetId, status: 'complete' }))
    .where((eb) => (run.comparedWith ? eb('runs.id', '=', run.comparedWith) : eb('runs.createdAt', '<', run.createdAt)))
    // A fall that could not be confirmed must not become the measure for the next run.
    .where((eb) =>
      eb.not(eb.exists(eb.selectFrom('runs as rerun').select('rerun.id').whereRef('rerun.rerunOf', '=', 'runs.id'))),
    )
    .orderBy('runs.createdAt', 'desc')
    .limit(1)
    .executeTakeFirst();
  const totals = previous && pairedTotals((await pairRuns(tx, previous, run)).pairs);
  if (!totals) return;

  if (!run.rerunOf) {
    if (-totals.change >= SUSPICIOUS_DROP - ROUNDING) await queueRun(tx, jobs, rerunOf(run, previous.id));
  } else if (-totals.change > ROUNDING) {
    const fallen = await getRun(tx, run.projectId, 'dev', run.rerunOf);
    const first = pairedTotals((await pairRuns(tx, previous, fallen)).pairs) ?? totals;
    await raiseAlert(tx, run.projectId, {
      kind: 'series-drop',
      subjects: subjectsOfRun(fallen.dataset, run.target),
      message:
        `The pass rate of ${describeTarget(run.target)} on ${fallen.dataset} fell from ${percent(totals.baselinePassRate)} ` +
        `to ${percent(first.candidatePassRate)}, and was ${percent(totals.candidatePassRate)} in the rerun.`,
      details: {
        series: run.series,
        dataset: fallen.dataset,
        previousRunId: previous.id,
        runId: fallen.id,
        rerunId: run.id,
      },
    });
  }
}
