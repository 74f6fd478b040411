import { type Expression, sql, type SqlBool } from 'kysely';
import type { Actor } from '../access/audit.ts';
import { addRevision, lockDataset } from '../datasets/queries.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { deleteItems } from '../judges/labels/items.ts';
import { groupBy } from '../lib/collections.ts';
import { eraseFromFindings } from '../releases/erasure.ts';
import { eraseFromRuns } from '../runs/erasure.ts';
import { drawFamily } from '../traces/draw-traces.ts';
import { deleteTraces } from './deletion.ts';
import { addTombstones, digestOfTrace } from './tombstones.ts';

/** What an instrumented app sent back of these cases. */
async function eraseDrawTraces(tx: Database, projectId: number, runIds: string[], caseIds: string[]): Promise<void> {
  const families = runIds.flatMap((runId) => caseIds.map((caseId) => drawFamily('dev', runId, caseId)));
  await addTombstones(tx, projectId, families.map(digestOfTrace));
  const { rows } = await sql<{ traceId: string }>`
    select trace_id from unnest(${families}::text[]) as family
    join traces on trace_id between family and family || '~' and project_id + 0 = ${projectId}`.execute(tx);
  await deleteTraces(
    tx,
    projectId,
    rows.map(({ traceId }) => traceId),
  );
}

/** Deletes every version of the project's cases that meet the condition, with all that runs made from them. */
export async function eraseCases(tx: Database, by: Actor, condition: Expression<SqlBool>): Promise<void> {
  const datasets = await tx
    .selectFrom('datasets')
    .select('name')
    .where('projectId', '=', by.project.id)
    .where(sql<boolean>`id in (select dataset_id from cases where ${condition})`)
    .orderBy('id')
    .execute();

  for (const { name } of datasets) {
    // With the lock, nobody saves another version or starts a run meanwhile.
    const dataset = await lockDataset(tx, by.project.id, name);
    const versions = await tx
      .deleteFrom('cases')
      .where('datasetId', '=', dataset.id)
      .where(condition)
      .returning(['caseId', 'split', 'fromRevision', 'untilRevision'])
      .execute();
    await addRevision(tx, by.actor, dataset);
    const erased = isAnyOf(
      'caseId',
      versions.map(({ caseId }) => caseId),
    );
    await deleteItems(tx, by.project.id, sql`dataset_id = ${dataset.id} and ${erased}`);

    const runs = await tx
      .selectFrom('runs')
      .select(['id', 'datasetRevision'])
      .where('datasetId', '=', dataset.id)
      .execute();
    for (const [revision, ofRevision] of groupBy(runs, ({ datasetRevision }) => datasetRevision)) {
      const seen = versions.filter((one) => one.fromRevision <= revision && revision < (one.untilRevision ?? Infinity));
      if (!seen.length) continue;
      const runIds = ofRevision.map(({ id }) => id);
      const caseIds = seen.map(({ caseId }) => caseId);
      await eraseFromRuns(tx, isAnyOf('id', runIds), caseIds);
      await eraseFromFindings(tx, runIds, caseIds);
      await eraseDrawTraces(tx, by.project.id, runIds, caseIds);
    }
  }
}
