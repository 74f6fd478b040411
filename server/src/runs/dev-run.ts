import { sql } from 'kysely';
import type { z } from 'zod';
import type { Actor } from '../access/audit.ts';
import { type DatasetHead, lockDataset } from '../datasets/queries.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { casesOfRun } from './cases.ts';
import { type Executor, prepareRunner } from './execution.ts';
import { endRun } from './lease.ts';
import type { NewRun, Trigger } from './schemas.ts';
import { rateOf, scoreCases } from './scores.ts';
import { followUp } from './series.ts';
import { type Launcher, planRun, type RunPlan } from './start.ts';
import type { ResolvedTarget } from './targets.ts';

export type DevRunRequest = z.output<typeof NewRun>;

async function chooseCases(
  tx: Database,
  dataset: DatasetHead,
  { tags, sample, sampleSeed }: DevRunRequest,
): Promise<string[] | null> {
  if (!tags && !sample) return null;
  const cases = await casesOfRun(tx, {
    kind: 'dev',
    datasetId: dataset.id,
    datasetRevision: dataset.revision,
    caseIds: null,
  })
    .select('caseId')
    .$if(tags !== undefined, (query) => query.where(sql<boolean>`tags && ${tags}`))
    .$if(sample !== undefined, (query) => query.orderBy(sql`md5(${`${sampleSeed} `} || case_id)`).limit(sample ?? 0))
    .execute();
  return cases.map(({ caseId }) => caseId);
}

/** With the dataset's lock, so that an erasure finds the run. */
export async function planDevRun(
  tx: Database,
  launcher: Launcher,
  by: Actor,
  request: DevRunRequest,
  { target, trigger = 'manual' }: { target: ResolvedTarget; trigger?: Trigger },
): Promise<RunPlan> {
  if (request.cache && (!target.prompt || request.series))
    throw new AppError(
      'invalid_input',
      'cache: serves only a prompt version, and never a series, which must notice a change of the model.',
    );
  const dataset = await lockDataset(tx, by.project.id, request.dataset);
  const caseIds = await chooseCases(tx, dataset, request);
  const plan = await planRun(tx, launcher, by, {
    kind: 'dev',
    dataset,
    targets: [target],
    repeats: request.repeats,
    options: request,
    caseIds,
  });
  return { ...plan, row: { ...plan.row, trigger, series: request.series } };
}

export const executeDevRun: Executor = async (bench, run, signal) => {
  const { runner, cases, inPrompt } = await prepareRunner(bench, run, signal);
  if (!cases.length) {
    const which = run.caseIds ? 'No dev case has these tags' : 'The dataset has no dev case';
    await endRun(bench.db, run, { status: 'incomplete', error: `${which}, so nothing was run.` });
    return;
  }
  const complete = await runner.take({ side: 'candidate', stage: 'suite', cases, count: run.repeats });
  const ending = { ...rateOf(await scoreCases(bench.db, run)), caseIdsInPrompt: inPrompt().map(({ id }) => id) };
  // A run with uncompleted cases never counts as a drop.
  if (complete) await endRun(bench.db, run, { ...ending, status: 'complete' }, (tx) => followUp(tx, bench.jobs, run));
  else await endRun(bench.db, run, { ...ending, status: 'incomplete' });
};
