// Whoever changes what a trace adds to the totals leaves a mark in the same transaction. From its commit until a
// worker has recomputed the bucket, readers take that bucket from the traces themselves.
import { type RawBuilder, sql } from 'kysely';
import { rowsOfTraces } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { blocksOf, bucketOf, SPANS } from './buckets.ts';

/** For ingest to run within its commit. It takes the traces' times, both before the write and after it. */
export function markingForRollups(projectId: number, rows: readonly { timestamp: string }[]): RawBuilder<unknown> {
  const buckets = [...new Set(rows.map(({ timestamp }) => bucketOf(timestamp)))];
  return sql`insert into rollup_marks (project_id, buckets) values (${projectId}, ${buckets})`;
}

/** Their times are looked up after the commit. Before it, a trace that is arriving or moving could be missed. */
export async function markTraces(tx: Database, projectId: number, traceIds: readonly string[]): Promise<void> {
  if (!traceIds.length) return;
  await tx
    .insertInto('rollupMarks')
    .values({ projectId, traceIds: [...new Set(traceIds)] })
    .execute();
}

/** For events that were stored or removed. */
export function markFeedback(
  tx: Database,
  projectId: number,
  events: readonly { kind: string; traceId: string | null }[],
): Promise<void> {
  const counted = events.filter(({ kind }) => kind === 'thumb' || kind === 'edited');
  return markTraces(
    tx,
    projectId,
    counted.flatMap(({ traceId }) => traceId ?? []),
  );
}

export async function bucketsOfTraces(db: Database, projectId: number, traceIds: readonly string[]): Promise<number[]> {
  if (!traceIds.length) return [];
  const rows = await db
    .selectFrom(rowsOfTraces('traces', projectId, traceIds))
    .select(sql<string>`min(timestamp)`.as('timestamp'))
    .where('listed', '=', true)
    .groupBy(sql`date_bin('15 minutes', timestamp, timestamptz '1970-01-01 00:00Z')`)
    .execute();
  return rows.map(({ timestamp }) => bucketOf(timestamp));
}

/** Removes the rollups of every size that hold these buckets. */
export async function deleteRollups(tx: Database, projectId: number, buckets: readonly number[]): Promise<void> {
  await tx
    .deleteFrom('rollups')
    .where('projectId', '=', projectId)
    .where((eb) =>
      eb.or(SPANS.map((span) => sql<boolean>`(span = ${span} and bucket = any(${blocksOf(buckets, span)}))`)),
    )
    .execute();
}

/** Call it before the traces are deleted, with writers held off. The rollups go at once, since they hold labels. */
export async function eraseFromRollups(tx: Database, projectId: number, traceIds: readonly string[]): Promise<void> {
  await sql`
    update rollup_marks set trace_ids = array(select one from unnest(trace_ids) as one where one <> all(${traceIds}))
    where project_id = ${projectId} and exists (select from unnest(trace_ids) as one where one = any(${traceIds}))
  `.execute(tx);
  const buckets = await bucketsOfTraces(tx, projectId, traceIds);
  if (!buckets.length) return;
  await tx.insertInto('rollupMarks').values({ projectId, buckets }).execute();
  await deleteRollups(tx, projectId, buckets);
}

/** Past this many, looking them up would take about as long as reading every trace. */
const MOST_MARKED_TRACES = 100_000;

/** The buckets whose rollups cannot be trusted. Null stands for all of them. */
export async function findStaleBuckets(db: Database, projectId: number): Promise<number[] | null> {
  const { buckets, traceIds } = await db
    .selectNoFrom([
      sql<number[]>`array(
        select unnest(buckets) from rollup_marks where project_id = ${projectId}
        union select bucket from stale_buckets where project_id = ${projectId}
      )`.as('buckets'),
      sql<string[]>`array(
        select unnest(trace_ids) from rollup_marks where project_id = ${projectId} limit ${MOST_MARKED_TRACES}
      )`.as('traceIds'),
    ])
    .executeTakeFirstOrThrow();
  if (traceIds.length === MOST_MARKED_TRACES) return null;
  return [...buckets, ...(await bucketsOfTraces(db, projectId, traceIds))];
}
