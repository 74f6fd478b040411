import { type Actor, audit } from '../access/audit.ts';
import { findDataset } from '../datasets/queries.ts';
import { excluded } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { getRun } from './queries.ts';

export async function findPinnedRunId(db: Database, datasetId: number): Promise<string | undefined> {
  return (await db.selectFrom('pinnedRuns').select('runId').where('datasetId', '=', datasetId).executeTakeFirst())
    ?.runId;
}

/** Makes a dev run the one that the dataset's other runs are compared with, or with null leaves it none. */
export async function pinRun(tx: Database, by: Actor, dataset: string, runId: string | null): Promise<void> {
  const { id: datasetId } = await findDataset(tx, by.project.id, dataset);
  if (runId === null) await tx.deleteFrom('pinnedRuns').where('datasetId', '=', datasetId).execute();
  else {
    const run = await getRun(tx, by.project.id, 'dev', runId);
    if (run.datasetId !== datasetId)
      throw new AppError('invalid_input', `runId: is a run of "${run.dataset}", not of "${dataset}".`);
    if (run.status !== 'complete')
      throw new AppError('conflict', `Only a complete run can be a baseline, and this one is ${run.status}.`);
    await tx
      .insertInto('pinnedRuns')
      .values({ datasetId, runId })
      .onConflict((conflict) => conflict.column('datasetId').doUpdateSet(excluded(['runId'])))
      .execute();
  }
  await audit(tx, by, 'run.pinned', { dataset, runId });
}
