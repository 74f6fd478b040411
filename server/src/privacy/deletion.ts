import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { eraseFromBacklog } from '../monitors/backlog.ts';
import { eraseReviewItems } from '../review/queue/erasure.ts';
import { removeFromSearch } from '../search/blocks.ts';

/** Every table, besides `traces` and `reviewItems`, that has rows for each trace. */
const TRACE_TABLES = [
  'spans',
  'spanSupplements',
  'feedback',
  'traceSignals',
  'traceChecks',
  'traceVerdicts',
  'reviewChanges',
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
  const named = isAnyOf('traceId', traceIds);
  await eraseReviewItems(tx, projectId, traceIds);
  for (const table of TRACE_TABLES)
    await tx.deleteFrom(table).where('projectId', '=', projectId).where(named).execute();
  await eraseFromBacklog(tx, projectId, traceIds);
  await removeFromSearch(tx, projectId, traceIds);
  return tx
    .deleteFrom('traces')
    .where('projectId', '=', projectId)
    .where(named)
    .returning(['traceId', 'sessionId', 'userId', 'otherUserIds', 'spanCount'])
    .execute();
}
