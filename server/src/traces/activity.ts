import { type AliasedRawBuilder, type RawBuilder, sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { isAnyOf } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import type { Page } from '../lib/paging.ts';
import { resolveSearch } from '../search/search.ts';
import { matchingTraces, type TraceRows } from './filters.ts';
import { TRACE_TOTALS } from './metrics.ts';
import type { SessionSummary, TraceListQuery, UserSummary } from './schemas.ts';

/** What the traces of one session, or of one user, add up to. */
type Activity = SessionSummary & UserSummary;
type Owner = 'sessionId' | 'userId';

const earliest = (column: string): RawBuilder<string> =>
  sql`(array_agg(${sql.ref(column)} order by timestamp, traces.trace_id) filter (where ${sql.ref(column)} is not null))[1]`;

const ACTIVITY = [
  ...TRACE_TOTALS,
  sql<string>`min(timestamp)`.as('firstAt'),
  sql<string>`max(timestamp)`.as('lastAt'),
] as const;

function added(traces: TraceRows, owner: Owner): TraceRows<Activity> {
  const own: AliasedRawBuilder<unknown, string>[] =
    owner === 'userId'
      ? [sql`min(user_id)`.as('userId'), sql`count(distinct session_id)`.as('sessions')]
      : [
          sql`min(session_id)`.as('sessionId'),
          earliest('userId').as('userId'),
          earliest('inputPreview').as('inputPreview'),
        ];
  return traces.select(ACTIVITY).select(own).$castTo<Activity>();
}

/** Sessions or users that have a matching trace, the latest first. The totals are those of the matching traces. */
export async function listActivity(
  db: Database,
  project: Project,
  owner: Owner,
  query: TraceListQuery,
): Promise<Page<Activity>> {
  const { limit: _limit, cursor: _cursor, ...filters } = query;
  const traces = matchingTraces(db, project, await resolveSearch(db, project, filters)).where(owner, 'is not', null);
  // Without filters this reads one index, and only the page's own traces are read after it.
  const latest = traces
    .select([sql.ref<string>(owner).as('id'), sql<string>`max(timestamp)`.as('lastAt')])
    .groupBy(owner);
  const page = await readPage(
    db.selectFrom(latest.as('latest')).selectAll(),
    query,
    { lastAt: 'time', id: 'text' },
    'desc',
  );

  const ids = page.items.map(({ id }) => id);
  const rows = await added(traces.where(isAnyOf(owner, ids)), owner)
    .groupBy(owner)
    .execute();
  const byId = new Map(rows.map((row) => [row[owner], row]));
  return { ...page, items: ids.flatMap((id) => byId.get(id) ?? []) };
}

export function getActivity(db: Database, project: Project, owner: Owner, id: string): Promise<Activity> {
  const noun = owner === 'userId' ? 'user' : 'session';
  return added(matchingTraces(db, project, { [owner]: id }), owner)
    .having(sql<boolean>`count(*) > 0`)
    .executeTakeFirstOrThrow(
      () => new AppError('not_found', `No trace names this ${noun}. Check the id and the project.`),
    );
}
