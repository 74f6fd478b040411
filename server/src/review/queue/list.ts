import { sql } from 'kysely';
import type { Actor } from '../../access/audit.ts';
import type { Project } from '../../access/principal.ts';
import { isAnyOf } from '../../db/bulk.ts';
import { readPage, type SortKey } from '../../db/keyset.ts';
import type { Database } from '../../db/tables.ts';
import type { Page } from '../../lib/paging.ts';
import { addTrust, readFailures } from '../../monitors/results.ts';
import { traceSummaries } from '../../traces/filters.ts';
import { reasonsOf, weightOf } from '../reasons.ts';
import type { ReviewCount, ReviewFilters, ReviewItem, ReviewQuery } from '../schemas.ts';
import { readClaims } from './claims.ts';
import { catchUp } from './backlog.ts';
import { firstOfGroups, isQueued } from './items.ts';

/** By the trace's own time, which does not depend on when anything arrived. */
const WORST_FIRST: SortKey = { rank: 'integer', timestamp: 'time', traceId: 'text' };
const count = sql<number>`count(*)`;

export async function listReviewItems(
  db: Database,
  { project, actor }: Actor,
  query: ReviewQuery,
): Promise<Page<ReviewItem>> {
  await catchUp(db, project);
  const queued = db.selectFrom('reviewItems').where(isQueued(project, query));
  const listed = queued
    .select(['traceId', 'rank', 'timestamp', 'groupId'])
    .$narrowType<{ groupId: string }>()
    .$if(query.grouped === 'true', (rows) => rows.where(firstOfGroups(project, query)))
    .$if(query.groupId !== undefined, (rows) => rows.where('groupId', '=', query.groupId ?? null))
    .$if(query.traceId !== undefined, (rows) => rows.where('traceId', '=', query.traceId ?? ''));
  const { items, nextCursor } = await readPage(listed, query, WORST_FIRST, 'asc');

  const groupIds = [...new Set(items.map(({ groupId }) => groupId))];
  const failing = items.flatMap(({ traceId, rank }) => (-rank & weightOf('failed-check') ? [traceId] : []));
  const [summaries, groups, claims, failures] = await Promise.all([
    traceSummaries(db, project, { foundIds: items.map(({ traceId }) => traceId) }).execute(),
    queued
      .select(['groupId', count.as('size')])
      .where(isAnyOf('groupId', groupIds))
      .groupBy('groupId')
      .execute(),
    readClaims(db, project.id),
    readFailures(db, project.id, failing),
  ]);
  await addTrust(db, project.id, [...failures.values()].flat());
  const traces = new Map(summaries.map((summary) => [summary.traceId, summary]));
  const sizes = new Map(groups.map(({ groupId, size }) => [groupId, size]));
  const holders = new Map(
    claims.filter(({ holder }) => holder !== actor).map(({ groupId, holder }) => [groupId, holder]),
  );
  return {
    nextCursor,
    items: items.flatMap(({ traceId, rank, groupId }) => {
      const trace = traces.get(traceId);
      const group = { groupId, groupSize: sizes.get(groupId) ?? 1, claimedBy: holders.get(groupId) ?? null };
      const why = { severity: -rank, reasons: reasonsOf(-rank), failedChecks: failures.get(traceId) ?? [] };
      return trace ? [{ ...trace, ...group, ...why }] : [];
    }),
  };
}

export async function countReviewItems(db: Database, project: Project, filters: ReviewFilters): Promise<ReviewCount> {
  await catchUp(db, project);
  return db
    .selectFrom('reviewItems')
    .select(count.as('open'))
    .where(isQueued(project, filters))
    .executeTakeFirstOrThrow();
}
