import { type Expression, type Selectable, sql, type SqlBool } from 'kysely';
import type { Project } from '../../access/principal.ts';
import { isAnyOf, ofTraces, rowsOfTraces } from '../../db/bulk.ts';
import type { Database, Tables } from '../../db/tables.ts';
import { withRetries } from '../../db/transactions.ts';
import { redactorOf } from '../../ingest/redaction/redactor.ts';
import { holdOffErasure } from '../../privacy/tombstones.ts';
import { weightOf } from '../reasons.ts';
import type { ReviewFilters } from '../schemas.ts';

export type Item = Selectable<Tables['reviewItems']>;

const LOCK_CLASS = 0x72657677;

/** A project's items, groups and claims have one writer at a time. Ingest and feedback never take this lock. */
export function withQueue<Result>(
  db: Database,
  projectId: number,
  work: (tx: Database) => Promise<Result>,
): Promise<Result> {
  return withRetries(db, async (tx) => {
    await holdOffErasure(tx, projectId);
    await sql`select pg_advisory_xact_lock(${LOCK_CLASS}::integer, ${projectId}::integer)`.execute(tx);
    return work(tx);
  });
}

/** Its columns are not qualified, so it applies to the nearest `review_items`. */
export function isQueued(project: Project, filters: ReviewFilters = {}): Expression<SqlBool> {
  const conditions = [sql`project_id = ${project.id} and closure is null and rank < 0`];
  if (filters.reason) conditions.push(sql`(-rank & ${weightOf(filters.reason)}) <> 0`);
  for (const field of ['feature', 'promptVersion'] as const) {
    const value = filters[field];
    if (value) conditions.push(isAnyOf(field, redactorOf(project).storedForms(value)));
  }
  return sql`(${sql.join(conditions, sql` and `)})`;
}

export function readItems(db: Database, projectId: number, traceIds: readonly string[]): Promise<Item[]> {
  return db
    .selectFrom(rowsOfTraces('reviewItems', projectId, traceIds))
    .selectAll()
    .execute();
}

export const LANE = ['groupId', 'rank', 'promptVersion'] as const;
export type Lane = Pick<Item, (typeof LANE)[number]>;

/**
 * Marks the first open item of each lane. Every filter takes whole lanes, so a grouped page reads
 * these few items, however large a group is. Call it with the lanes that items entered or left.
 */
export async function electLeads(tx: Database, projectId: number, touched: readonly Lane[]): Promise<void> {
  const keyed = touched
    .filter(({ groupId, rank }) => groupId && rank < 0)
    .map((lane) => [LANE.map((column) => lane[column]).join(), lane] as const);
  const lanes = [...new Map(keyed).values()];
  if (!lanes.length) return;
  const ofLane = sql`project_id = ${projectId} and group_id = lane.id and rank = lane.its_rank and prompt_version = lane.version`;
  const { rows } = await sql<{ first: string | null; marked: string[] }>`
    select array(select trace_id from review_items where ${ofLane} and leads) as marked, (
      select trace_id from review_items where ${ofLane} and closure is null and rank < 0 order by timestamp, trace_id limit 1
    ) as first
    from unnest(
      ${lanes.map(({ groupId }) => groupId)}::uuid[],
      ${lanes.map(({ rank }) => rank)}::integer[],
      ${lanes.map(({ promptVersion }) => promptVersion)}::text[]
    ) as lane(id, its_rank, version)`.execute(tx);
  const elected = rows.flatMap(({ first, marked }) => (first === null || marked.includes(first) ? [] : [first]));
  const deposed = rows.flatMap(({ first, marked }) => marked.filter((traceId) => traceId !== first));
  if (!elected.length && !deposed.length) return;
  await tx
    .updateTable('reviewItems')
    .set({ leads: sql`not leads` })
    .where(ofTraces(projectId, [...elected, ...deposed]))
    .execute();
}

/** Keeps, of each group, the first item that passes the filters. */
export function firstOfGroups(project: Project, filters: ReviewFilters): Expression<SqlBool> {
  // As a scalar subquery it is one lookup for each row read, and never a join of the whole queue.
  return sql`leads and trace_id = (
    select trace_id from review_items as peer
    where peer.group_id = review_items.group_id and leads and ${isQueued(project, filters)}
    order by rank + 0, timestamp, trace_id limit 1
  )`;
}
