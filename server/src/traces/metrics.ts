import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { countWhere, latencyPercentiles, total } from '../db/aggregates.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { Page } from '../lib/paging.ts';
import { matchingTraces } from './queries.ts';
import type { MetricsQuery, MetricsRow } from './schemas.ts';

export function listMetrics(db: Database, project: Project, query: MetricsQuery): Promise<Page<MetricsRow>> {
  const key = sql.ref<string | null>(query.groupBy);
  const groups = matchingTraces(db, project, query)
    .select([
      key.as('key'),
      // No label is empty, so the traces that lack one sort first.
      sql<string>`coalesce(${key}, '')`.as('sortKey'),
      sql<number>`count(*)`.as('traces'),
      countWhere(sql`error is not null`).as('errors'),
      countWhere(sql`thumbs_up > 0`).as('thumbsUp'),
      countWhere(sql`thumbs_down > 0`).as('thumbsDown'),
      total('inputTokens').as('inputTokens'),
      total('outputTokens').as('outputTokens'),
      total('costUsd').as('costUsd'),
      sql<number>`sum(unpriced_calls)`.as('unpricedCalls'),
      latencyPercentiles.as('latencyMs'),
    ])
    .groupBy(key);
  return readPage(db.selectFrom(groups.as('groups')).selectAll(), query, { sortKey: 'text' }, 'asc');
}
