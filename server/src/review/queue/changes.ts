import { sql } from 'kysely';
import { ofTraces } from '../../db/bulk.ts';
import type { Database } from '../../db/tables.ts';

/** Says that something happened to these traces that may give or take a reason. Filing works out what. */
export async function noteForReview(tx: Database, projectId: number, traceIds: readonly string[]): Promise<void> {
  if (!traceIds.length) return;
  await sql`
    insert into review_changes (project_id, trace_id)
    select ${projectId}::integer, unnest(${[...new Set(traceIds)]}::text[])`.execute(tx);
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
