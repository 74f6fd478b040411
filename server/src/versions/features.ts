import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { pageAmong } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { tally } from '../rollups/tally.ts';
import { matchingTraces, traceSummaries } from '../traces/filters.ts';
import type { TraceSummary } from '../traces/schemas.ts';
import type { Feature, RandomTracesQuery } from './schemas.ts';

const TRACES_BEFORE_A_VERSION = 1000;

export async function listFeatures(db: Database, project: Project, query: PageQuery): Promise<Page<Feature>> {
  const groups = await tally(db, project, { filters: {}, by: ['feature'], measures: ['lastAt'] });
  const features = groups.flatMap(({ feature: name, lastAt }) => (name === null ? [] : { name, lastSeenAt: lastAt }));
  return pageAmong(db, features, query, { name: 'text' }, 'asc');
}

/** The version that served most of the feature's traffic just before this one first did. */
export async function replacedVersion(
  db: Database,
  project: Project,
  feature: string,
  promptVersion: string,
): Promise<string | null> {
  const first = await matchingTraces(db, project, { feature, promptVersion })
    .select('timestamp')
    .orderBy('timestamp')
    .limit(1)
    .executeTakeFirst();
  if (!first) return null;
  const before = matchingTraces(db, project, { feature, to: first.timestamp })
    .select(['promptVersion', 'timestamp'])
    .orderBy('timestamp', 'desc')
    .limit(TRACES_BEFORE_A_VERSION);
  // Where traffic is thin, those traces reach back to versions that were already gone.
  const { rows } = await sql<{ promptVersion: string }>`
    with earlier as (${before}),
    served as (
      select prompt_version, min(timestamp) as first, max(timestamp) as last
      from earlier where prompt_version is not null group by prompt_version
    )
    select prompt_version from earlier
    where prompt_version is not null and timestamp >= (select max(first) from served)
    group by prompt_version order by count(*) desc, max(timestamp) desc, prompt_version limit 1`.execute(db);
  return rows[0]?.promptVersion ?? null;
}

/** Every answer in the scope is as likely as any other. */
export async function randomTraces(
  db: Database,
  project: Project,
  { limit, seed, ...scope }: RandomTracesQuery,
): Promise<Page<TraceSummary>> {
  const drawn = await matchingTraces(db, project, { ...scope, error: 'false', cancelled: 'false' })
    .select('traces.traceId')
    .orderBy(sql`hashtextextended(traces.trace_id, hashtext(${seed}))`)
    .limit(limit)
    .execute();
  const traces = traceSummaries(db, project, { foundIds: drawn.map(({ traceId }) => traceId) });
  return { items: await traces.orderBy('timestamp', 'desc').execute(), nextCursor: null };
}
