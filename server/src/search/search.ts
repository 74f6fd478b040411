import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { toMicros } from '../lib/time.ts';
import { readContents } from '../traces/contents.ts';
import { matchingTraces, type RowFilters } from '../traces/filters.ts';
import type { TraceFilters } from '../traces/schemas.ts';
import { candidateBlocks, distinctKeys, keysOf } from './blocks.ts';
import { blockQuery } from './terms.ts';
import { needleOf, searchableText } from './text.ts';

const FIRST_ROUND_BLOCKS = 4;
const MOST_ROUND_BLOCKS = 256;
/** The blocks of this many traces that pass the other filters are read first. They often fill a page, or are all. */
const FEW_TRACES = 500;

/** A page's worth: the newest `count` traces that sort after a time and a trace id. */
export interface Wanted {
  count: number;
  after: [timestamp: string, traceId: string] | undefined;
}

interface Search {
  needles: string[];
  among?: ReadonlySet<string>;
  from: string | undefined;
  to: string | undefined;
}

interface Round {
  traceIds: string[];
  /** No block that is still unread has a newer trace. Undefined when none is left. */
  unreadUpTo: string | undefined;
}

/** Reads the blocks from the newest on, in growing rounds. Each round is one snapshot, so indexing meanwhile hides nothing. */
async function* rounds(db: Database, projectId: number, { needles, among, from, to }: Search): AsyncGenerator<Round> {
  const query = blockQuery(projectId, { needles, traceIds: among && [...among] });
  const holdsNeedle = sql.join(
    needles.map((needle) => sql`strpos(text, ${needle}) > 0`),
    sql` or `,
  );
  const read: number[] = [];
  for (let size = FIRST_ROUND_BLOCKS; ; size = Math.min(4 * size, MOST_ROUND_BLOCKS)) {
    const { rows } = await db.transaction().execute(async (tx) =>
      sql<{ id: number; newest: string; traceIds: string[]; spanIds: string[] | null }>`
        select id, newest, case when texts is null then span_ids end as span_ids,
          case when texts is null then trace_ids
          else array(select trace_id from unnest(trace_ids, texts) as entry(trace_id, text) where ${holdsNeedle})
          end as trace_ids
        from (
          select id, newest, trace_ids, span_ids, texts from text_blocks
          where ${await candidateBlocks(tx, projectId, query)} and id != all(${read}::bigint[])
            and newest >= ${from ?? '-infinity'} and oldest <= ${to ?? 'infinity'}
          order by newest desc limit ${size}
        ) as next order by newest desc`.execute(tx),
    );
    read.push(...rows.map(({ id }) => id));

    const traceIds = rows.flatMap(({ traceIds, spanIds }) => (spanIds ? [] : traceIds));
    const unindexed = rows.flatMap(({ traceIds, spanIds }) => (spanIds ? keysOf({ traceIds, spanIds }) : []));
    for await (const content of readContents(
      db,
      projectId,
      distinctKeys(unindexed).filter(({ traceId }) => among?.has(traceId) ?? true),
    )) {
      const text = searchableText(content);
      if (needles.some((needle) => text.includes(needle))) traceIds.push(content.traceId);
    }
    const unreadUpTo = rows.length < size ? undefined : rows.at(-1)?.newest;
    yield { traceIds, unreadUpTo };
    if (!unreadUpTo) return;
  }
}

function newestMatching(
  db: Database,
  project: Project,
  filters: RowFilters,
  { after, count }: Wanted,
): Promise<{ traceId: string; timestamp: string }[]> {
  return matchingTraces(db, project, filters)
    .select(['traces.traceId', 'timestamp'])
    .$if(after !== undefined, (traces) =>
      traces.where(sql<boolean>`(timestamp, traces.trace_id) < (${sql.join(after ?? [])})`),
    )
    .orderBy('timestamp', 'desc')
    .orderBy('traces.traceId', 'desc')
    .limit(count)
    .execute();
}

async function find(
  db: Database,
  project: Project,
  filters: RowFilters,
  search: Search,
  wanted?: Wanted,
): Promise<string[]> {
  let found = new Set<string>();
  for await (const { traceIds, unreadUpTo } of rounds(db, project.id, search)) {
    for (const traceId of traceIds) if (search.among?.has(traceId) ?? true) found.add(traceId);
    if (!wanted || !unreadUpTo || found.size < wanted.count) continue;
    const newest = await newestMatching(db, project, { ...filters, foundIds: [...found] }, wanted);
    found = new Set(newest.map(({ traceId }) => traceId));
    const last = newest[wanted.count - 1];
    if (last && toMicros(last.timestamp) > toMicros(unreadUpTo)) break;
  }
  return [...found];
}

/** Turns `q` into the ids of the traces that hold it. With `wanted`, it stops once it has those of the page. */
export async function resolveSearch(
  db: Database,
  project: Project,
  { q, ...filters }: TraceFilters,
  wanted?: Wanted,
): Promise<RowFilters> {
  if (!q) return filters;
  // An email address is stored as its placeholder.
  const needles = redactorOf(project).storedForms(q).map(needleOf);
  const search = { needles, from: filters.from, to: wanted?.after?.[0] ?? filters.to };

  if (Object.keys(filters).some((name) => name !== 'from' && name !== 'to')) {
    const first = await newestMatching(db, project, filters, { after: wanted?.after, count: FEW_TRACES });
    const isAll = first.length < FEW_TRACES;
    const among = new Set(first.map(({ traceId }) => traceId));
    const foundIds =
      among.size && (isAll || wanted) ? await find(db, project, filters, { ...search, among }, wanted) : [];
    if (isAll || (wanted && foundIds.length >= wanted.count)) return { ...filters, foundIds };
  }
  return { ...filters, foundIds: await find(db, project, filters, search, wanted) };
}
