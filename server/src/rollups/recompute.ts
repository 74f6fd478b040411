import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { bulkTable } from '../db/bulk.ts';
import type { Database, Tables } from '../db/tables.ts';
import { holdOffErasure } from '../privacy/tombstones.ts';
import { matchingTraces } from '../traces/filters.ts';
import { blocksOf, bucketOf, isWithin, runsOf, SPANS, startOf } from './buckets.ts';
import { combineRows, type Dimension, DIMENSIONS, type Group, groupTraces, periodAmong } from './groups.ts';
import { compact } from './histogram.ts';
import { deleteRollups } from './marks.ts';
import { ALL_MEASURES, type Measure } from './measures.ts';

const BUCKETS_A_STEP = 96;
/** Short steps, since the embedded database serves nothing else during one. A bucket is never split, though. */
const TRACES_A_STEP = 5000;

const ROLLUPS = bulkTable<'rollups', Tables['rollups']>('rollups', {
  projectId: 'integer',
  span: 'integer',
  bucket: 'integer',
  feature: 'text',
  promptVersion: 'text',
  model: 'text',
  environment: 'text',
  ...(Object.fromEntries(ALL_MEASURES.map((name) => [name, 'float8'])) as Record<Measure, 'float8'>),
  firstAt: 'timestamptz',
  lastAt: 'timestamptz',
  latencies: 'bytea',
});
const EVERYTHING = { by: DIMENSIONS, measures: ALL_MEASURES };

/** The newest of those that are due, in order. */
async function nextBuckets(tx: Database, project: Project): Promise<number[]> {
  const due = await tx
    .selectFrom('staleBuckets')
    .select('bucket')
    .where('projectId', '=', project.id)
    .where('dueAt', '<=', sql<string>`now()`)
    .orderBy('bucket', 'desc')
    .limit(BUCKETS_A_STEP)
    .execute();
  const buckets = due.map(({ bucket }) => bucket).reverse();
  if (!buckets.length) return [];
  const last = await matchingTraces(tx, project, {
    from: startOf(Math.min(...buckets)),
    to: startOf(Math.max(...buckets) + 1),
  })
    .select('timestamp')
    .orderBy('timestamp', 'desc')
    .offset(TRACES_A_STEP)
    .limit(1)
    .executeTakeFirst();
  return last ? buckets.filter((bucket) => bucket >= bucketOf(last.timestamp)) : buckets;
}

/** Each group's `period` is the first bucket of its block. */
async function store(
  tx: Database,
  projectId: number,
  span: number,
  groups: Group<Dimension, Measure>[],
): Promise<void> {
  const rows = groups.map(({ period: bucket, latencies, ...group }) => ({
    ...group,
    projectId,
    span,
    bucket,
    latencies: compact(latencies),
  }));
  if (rows.length) await ROLLUPS.insert(tx, rows).execute();
}

/** Each larger block is made anew from those of the next size down. */
async function storeLargerBlocks(tx: Database, projectId: number, buckets: number[]): Promise<void> {
  for (const [level, span] of SPANS.slice(1).entries()) {
    const parts = sql`(
      select start as period, found.* from unnest(${blocksOf(buckets, span)}::integer[]) as block(start) cross join lateral (
        select * from rollups
        where project_id = ${projectId} and span = ${SPANS[level]} and bucket >= start and bucket < start + ${span} offset 0
      ) as found
    )`;
    await store(tx, projectId, span, await combineRows(tx, parts, EVERYTHING));
  }
}

/** Makes some due buckets' rollups anew from their traces. Returns whether any was due. It needs the project's turn. */
export async function recomputeDue(tx: Database, project: Project): Promise<boolean> {
  const due = await nextBuckets(tx, project);
  if (!due.length) return false;
  const traces = matchingTraces(tx, project, {}).where(isWithin(runsOf(due)));
  const groups = await groupTraces(tx, traces, periodAmong(due.slice(1).map(startOf)), EVERYTHING);

  // Only now, since writers would queue behind an erasure that waited for the long read. One that came meanwhile
  // left a mark, and what was read of a marked bucket is dropped.
  await holdOffErasure(tx, project.id);
  const marked = await tx
    .selectFrom('rollupMarks')
    .select(sql<number>`unnest(buckets)`.as('bucket'))
    .distinct()
    .where('projectId', '=', project.id)
    .execute();
  const markedAgain = new Set(marked.map(({ bucket }) => bucket));
  const buckets = due.filter((bucket) => !markedAgain.has(bucket));
  const current = groups.flatMap((group) => {
    const bucket = due[group.period] as number;
    return markedAgain.has(bucket) ? [] : { ...group, period: bucket };
  });

  await deleteRollups(tx, project.id, buckets);
  await store(tx, project.id, SPANS[0], current);
  await storeLargerBlocks(tx, project.id, buckets);
  await sql`delete from stale_buckets where project_id = ${project.id} and bucket = any(${due})`.execute(tx);
  return true;
}
