import { type AliasedRawBuilder, sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { percentiles } from '../db/aggregates.ts';
import { pageAmong, readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { Page } from '../lib/paging.ts';
import { LATENCY_MEASURES, type Measures, MOST_SORTED, OF_TRACES, percentilesOf } from '../rollups/measures.ts';
import { canRollUp, tally } from '../rollups/tally.ts';
import { resolveSearch } from '../search/search.ts';
import { sumOf } from '../stats/interval.ts';
import { matchingTraces } from './filters.ts';
import type { MetricsQuery, MetricsRow } from './schemas.ts';

const SUMS = [
  'traces',
  'errors',
  'thumbsUp',
  'thumbsDown',
  'inputTokens',
  'outputTokens',
  'costUsd',
  'unpricedCalls',
] as const;
type Sum = (typeof SUMS)[number];
type Selected = { [Name in Sum]: AliasedRawBuilder<Measures[Name], Name> }[Sum];

export const TRACE_TOTALS = [
  ...SUMS.map((name) => sql`${OF_TRACES[name]}`.as(name) as Selected),
  percentiles('latencyMs').as('latencyMs'),
] as const;

const MEASURES = [...new Set([...SUMS, ...LATENCY_MEASURES])];
// No label is empty, so the traces that lack one sort first.
const ORDER = { sortKey: 'text' } as const;

export async function listMetrics(db: Database, project: Project, query: MetricsQuery): Promise<Page<MetricsRow>> {
  const { groupBy, limit: _limit, cursor: _cursor, q, ...filters } = query;
  if (!q && canRollUp(filters)) {
    const groups = await tally(db, project, { filters, by: [groupBy], measures: MEASURES });
    if (sumOf(groups, ({ traces }) => traces) > MOST_SORTED) {
      const keyed = groups.map((group) => ({ ...group, key: group[groupBy], sortKey: group[groupBy] ?? '' }));
      const page = await pageAmong(db, keyed, query, ORDER, 'asc');
      return { ...page, items: page.items.map((group) => ({ ...group, latencyMs: percentilesOf(group) })) };
    }
  }
  const key = sql.ref<string | null>(groupBy);
  const groups = matchingTraces(db, project, await resolveSearch(db, project, { ...filters, q }))
    .select([key.as('key'), sql<string>`coalesce(${key}, '')`.as('sortKey'), ...TRACE_TOTALS])
    .groupBy(key);
  return readPage(db.selectFrom(groups.as('groups')).selectAll(), query, ORDER, 'asc');
}
