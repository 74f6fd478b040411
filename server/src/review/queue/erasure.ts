import { ofTraces } from '../../db/bulk.ts';
import type { Database } from '../../db/tables.ts';
import { findRepeated } from './evidence.ts';
import { handOver } from './groups.ts';
import { electLeads } from './items.ts';

/** Deletes the traces' items, and mends the groups and attempts that they were part of. Writers must be held off. */
export async function eraseReviewItems(tx: Database, projectId: number, traceIds: string[]): Promise<void> {
  const erased = await tx.deleteFrom('reviewItems').where(ofTraces(projectId, traceIds)).returningAll().execute();
  await handOver(tx, projectId, erased);
  await electLeads(tx, projectId, erased);
  await findRepeated(
    tx,
    projectId,
    erased.flatMap(({ attempt }) => attempt ?? []),
    [],
  );
}
