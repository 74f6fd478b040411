import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { countWhere, percentiles, total } from '../db/aggregates.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { Page } from '../lib/paging.ts';
import { resolveSearch } from '../search/search.ts';
import { matchingTraces } from './filters.ts';
import type { MetricsQuery, MetricsRow } from './schemas.ts';

export const TRACE_TOTALS = [
  sql<number>`count(*)`.as('traces'),
  countWhere(sql`error is not null`).as('errors'),
  countWhere(sql`thumbs_up > 0`).as('thumbsUp'),
  countWhere(sql`thumbs_down > 0`).as('thumbsDown'),
  total('inputTokens').as('inputTokens'),
  total('outputTokens').as('outputTokens'),
  total('costUsd').as('costUsd'),
  sql<number>`sum(unpriced_calls)`.as('unpricedCalls'),
  percentiles('latencyMs').as('latencyMs'),
] as const;

export async function listMetrics(db: Database, project: Project, query: MetricsQuery): Promise<Page<MetricsRow>> {
  const { groupBy, limit: _limit, cursor: _cursor, ...filters } = query;
  const key = sql.ref<string | null>(groupBy);
  const groups = matchingTraces(db, project, await resolveSearch(db, project, filters))
    // No label is empty, so the traces that lack one sort first.
    .select([key.as('key'), sql<string>`coalesce(${key}, '')`.as('sortKey'), ...TRACE_TOTALS])
    .groupBy(key);
  return readPage(db.selectFrom(groups.as('groups')).selectAll(), query, { sortKey: 'text' }, 'asc');
}
