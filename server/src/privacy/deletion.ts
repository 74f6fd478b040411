import { isAnyOf, ofTraces } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { eraseFromBacklog } from '../monitors/backlog.ts';
import { eraseReviewItems } from '../review/queue/erasure.ts';
import { eraseFromRollups } from '../rollups/marks.ts';
import { removeFromSearch } from '../search/blocks.ts';
import { releaseInstructions } from '../traces/instructions.ts';

/** The tables with rows for each trace from which they can simply be deleted, in the order that writers lock them. */
const TRACE_TABLES = [
  'spanSupplements',
  'traceSignals',
  'feedback',
  'traceChecks',
  'traceVerdicts',
  'reviewBands',
  'reviewClaims',
] as const;

/** The project's writers wait during each step, so a step is short. */
export const TRACES_A_STEP = 500;

export interface DeletedTrace {
  traceId: string;
  sessionId: string | null;
  userId: string | null;
  otherUserIds: string[] | null;
  spanCount: number;
}

/** Removes the traces with their content, feedback and index entries. Writers must be held off. */
export async function deleteTraces(tx: Database, projectId: number, traceIds: string[]): Promise<DeletedTrace[]> {
  if (!traceIds.length) return [];
  const named = ofTraces(projectId, traceIds);
  await eraseReviewItems(tx, projectId, traceIds);
  await eraseFromRollups(tx, projectId, traceIds);
  const deleted = await tx
    .deleteFrom('traces')
    .where(named)
    .returning(['traceId', 'sessionId', 'userId', 'otherUserIds', 'spanCount'])
    .execute();
  const spans = await tx.deleteFrom('spans').where(named).returning('instructionsDigest').execute();
  await releaseInstructions(
    tx,
    projectId,
    spans.flatMap(({ instructionsDigest }) => instructionsDigest ?? []),
  );
  for (const table of TRACE_TABLES) await tx.deleteFrom(table).where(named).execute();
  await tx.deleteFrom('reviewChanges').where('projectId', '=', projectId).where(isAnyOf('traceId', traceIds)).execute();
  await eraseFromBacklog(tx, projectId, traceIds);
  await removeFromSearch(tx, projectId, traceIds);
  return deleted;
}
