import { type AliasedRawBuilder, type RawBuilder, sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { isAnyOf } from '../db/bulk.ts';
import { pageAmong, readCursor, readPage } from '../db/keyset.ts';
import { findOccurring } from '../db/occurring.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { resolveSearch } from '../search/search.ts';
import { matchingTraces, type TraceRows } from './filters.ts';
import { TRACE_TOTALS } from './metrics.ts';
import { listTraces, readTraces } from './queries.ts';
import type { SessionSummary, SessionTurn, TraceListQuery, UserSummary } from './schemas.ts';

/** What the traces of one session, or of one user, add up to. */
type Activity = SessionSummary & UserSummary;
type Owner = 'sessionId' | 'userId';
interface Latest {
  id: string;
  lastAt: string;
}

const LATEST_FIRST = { lastAt: 'time', id: 'text' } as const;
/** How many traces are read for each row of a page at first, and how much further each later look goes. */
const REACH = 20;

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

/** More than a page of owners, if there are so many, without those that a `later` trace put on an earlier page. */
async function unlisted(
  read: (query: PageQuery) => Promise<Page<Latest>>,
  later: TraceRows,
  owner: Owner,
  query: PageQuery,
): Promise<Latest[]> {
  const found: Latest[] = [];
  for (let { cursor, limit } = query; cursor && found.length <= query.limit;) {
    limit *= 2;
    const { items, nextCursor } = await read({ cursor, limit });
    const listed = await findOccurring(
      later,
      owner,
      items.map(({ id }) => id),
    );
    for (const item of items) if (!listed.has(item.id)) found.push(item);
    cursor = nextCursor ?? undefined;
  }
  return found;
}

/**
 * Grouping every trace would take longer as the project grows. So this groups the latest few before the cursor,
 * and reaches further back only while they do not fill the page.
 */
async function latestOwners(
  db: Database,
  traces: TraceRows,
  owner: Owner,
  query: PageQuery,
): Promise<Page<{ id: string }>> {
  const [until] = query.cursor ? (readCursor(query.cursor, LATEST_FIRST) as [string]) : [];
  const earlier = until ? traces.where(sql<boolean>`timestamp <= ${until}`) : traces;
  const later = until ? traces.where(sql<boolean>`timestamp > ${until}`) : undefined;

  for (let reach = REACH * query.limit; ; reach *= REACH) {
    const edge = await earlier
      .select('timestamp')
      .orderBy('timestamp', 'desc')
      .offset(reach)
      .limit(1)
      .executeTakeFirst();
    const latest = (edge ? earlier.where('timestamp', '>=', edge.timestamp) : earlier)
      .where(owner, 'is not', null)
      .select([sql.ref<string>(owner).as('id'), sql<string>`max(timestamp)`.as('lastAt')])
      .groupBy(owner);
    const owners = db.selectFrom(latest.as('latest')).selectAll();
    const read = (next: PageQuery): Promise<Page<Latest>> => readPage(owners, next, LATEST_FIRST, 'desc');
    const page = later
      ? await pageAmong(db, await unlisted(read, later, owner, query), query, LATEST_FIRST, 'desc')
      : await read(query);
    if (page.nextCursor || !edge) return page;
  }
}

/** Sessions or users that have a matching trace, the latest first. The totals are those of the matching traces. */
export async function listActivity(
  db: Database,
  project: Project,
  owner: Owner,
  query: TraceListQuery,
): Promise<Page<Activity>> {
  const { limit: _limit, cursor: _cursor, ...filters } = query;
  const traces = matchingTraces(db, project, await resolveSearch(db, project, filters));
  const page = await latestOwners(db, traces, owner, query);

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

/** The traces of a session with what was said in each, the latest first. */
export async function listTurns(
  db: Database,
  project: Project,
  sessionId: string,
  query: PageQuery,
): Promise<Page<SessionTurn>> {
  const page = await listTraces(db, project, { ...query, sessionId });
  const traceIds = page.items.map(({ traceId }) => traceId);
  const items: SessionTurn[] = [];
  for await (const trace of readTraces(db, project.id, traceIds)) {
    const named = new Set(trace.feedback.map(({ spanId }) => spanId));
    items.push({ ...trace, spans: trace.spans.filter(({ spanId }) => named.has(spanId)) });
  }
  return { ...page, items };
}
