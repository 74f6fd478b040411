import { sql } from 'kysely';
import { bulkTable, excluded, rowsOfTraces } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { groupBy } from '../lib/collections.ts';
import { noteForReview } from '../review/queue/changes.ts';
import { countThumbs } from './queries.ts';

const SIGNALS = bulkTable<'traceSignals', { projectId: number; traceId: string; thumbsUp: number; thumbsDown: number }>(
  'traceSignals',
  {
    projectId: 'integer',
    traceId: 'text',
    thumbsUp: 'integer',
    thumbsDown: 'integer',
  },
);

/** Locks the traces' signals, in one order, and returns their thumbs-down so far. */
export async function lockSignals(tx: Database, projectId: number, traceIds: string[]): Promise<Map<string, number>> {
  const signals = await SIGNALS.insert(
    tx,
    traceIds.map((traceId) => ({ projectId, traceId, thumbsUp: 0, thumbsDown: 0 })),
  )
    .onConflict((conflict) =>
      conflict.columns(['projectId', 'traceId']).doUpdateSet({ thumbsUp: sql.ref('traceSignals.thumbsUp') }),
    )
    .returning(['traceId', 'thumbsDown'])
    .execute();
  return new Map(signals.map(({ traceId, thumbsDown }) => [traceId, thumbsDown]));
}

/** As an upsert it goes by the key, where the plan of a join would depend on statistics that a new table lacks. */
async function markReplaced(tx: Database, projectId: number, thumbs: { traceId: string; id: string }[]): Promise<void> {
  if (!thumbs.length) return;
  await sql`
    insert into feedback (project_id, trace_id, id, timestamp, kind)
    select ${projectId}::integer, trace_id, id, now(), 'thumb'
    from unnest(${thumbs.map(({ traceId }) => traceId)}::text[], ${thumbs.map(({ id }) => id)}::text[]) as earlier(trace_id, id)
    on conflict (project_id, trace_id, id) do update set replaced = true`.execute(tx);
}

/** Counts from the stored events instead of adding to a sum, so that resends and late arrivals change nothing. */
export async function recountThumbs(
  tx: Database,
  projectId: number,
  thumbsDownBefore: Map<string, number>,
): Promise<void> {
  const thumbs = await tx
    .selectFrom(rowsOfTraces('feedback', projectId, [...thumbsDownBefore.keys()]))
    // Thumbs with no user count as one user's.
    .select([
      'traceId',
      'id',
      'value',
      sql<boolean>`1 = row_number() over (partition by trace_id, user_id order by timestamp desc, id desc)`.as(
        'stands',
      ),
    ])
    .where((eb) => eb.and({ kind: 'thumb', replaced: false }))
    .execute();
  await markReplaced(
    tx,
    projectId,
    thumbs.filter(({ stands }) => !stands),
  );

  const standing = groupBy(
    thumbs.filter(({ stands }) => stands),
    ({ traceId }) => traceId,
  );
  const rows = [...thumbsDownBefore.keys()].map((traceId) => ({
    projectId,
    traceId,
    ...countThumbs(standing.get(traceId) ?? []),
  }));
  await SIGNALS.insert(tx, rows)
    .onConflict((conflict) =>
      conflict.columns(['projectId', 'traceId']).doUpdateSet(excluded(['thumbsUp', 'thumbsDown'])),
    )
    .execute();

  const changed = rows.filter(({ traceId, thumbsDown }) => thumbsDown !== thumbsDownBefore.get(traceId));
  await noteForReview(
    tx,
    projectId,
    changed.map(({ traceId }) => traceId),
  );
}
