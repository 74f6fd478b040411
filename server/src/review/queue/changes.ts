import { sql } from 'kysely';
import { isAnyOf, ofTraces } from '../../db/bulk.ts';
import type { Database } from '../../db/tables.ts';
import { WRITER_HAS_FINISHED } from '../../db/transactions.ts';

/** Says that something happened to these traces that may give or take a reason. Filing works out what. */
export async function noteForReview(tx: Database, projectId: number, traceIds: readonly string[]): Promise<void> {
  if (!traceIds.length) return;
  await sql`
    insert into review_changes (project_id, trace_id)
    select ${projectId}::integer, unnest(${[...new Set(traceIds)]}::text[])`.execute(tx);
}

/** The range bounds the scan. The table is mostly empty, so the planner would else read all of a flood at each step. */
export async function forgetChanges(tx: Database, projectId: number, traceIds: readonly string[]): Promise<void> {
  const inKeyOrder = traceIds.map((id) => Buffer.from(id)).sort((a, b) => a.compare(b));
  const [first, last] = [inKeyOrder[0], inKeyOrder.at(-1)];
  if (!first || !last) return;
  await tx
    .deleteFrom('reviewChanges')
    .where('projectId', '=', projectId)
    .where((eb) => eb.between('traceId', first.toString(), last.toString()))
    .where(isAnyOf('traceId', traceIds))
    .where(WRITER_HAS_FINISHED)
    .execute();
}

/**
 * For ingest, which holds the traces' locks. A new trace without an error costs no query: had it an
 * item, filing would have left a hidden row for it, and it would be among the changed ones.
 */
export async function noteWrittenTraces(
  tx: Database,
  projectId: number,
  created: readonly { traceId: string; error?: string | null }[],
  changed: readonly { traceId: string; error: string | null }[],
): Promise<void> {
  const failed = [...created, ...changed].flatMap(({ traceId, error }) => (error ? [traceId] : []));
  await noteForReview(tx, projectId, failed);
  if (!changed.length) return;
  await sql`
    insert into review_changes (project_id, trace_id)
    select project_id, trace_id from review_items
    where ${ofTraces(
      projectId,
      changed.map(({ traceId }) => traceId),
    )}`.execute(tx);
}
