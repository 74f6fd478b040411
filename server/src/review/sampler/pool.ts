import { sql } from 'kysely';
import type { Project } from '../../access/principal.ts';
import type { Database } from '../../db/tables.ts';
import { sha256, shareOf } from '../../lib/hashes.ts';
import { traceSummaries } from '../../traces/filters.ts';
import type { TraceSummary } from '../../traces/schemas.ts';
import { readItems } from '../queue/items.ts';
import type { SampleQuery } from '../schemas.ts';

const NEWEST = 400;
const WINDOWS = 8;
const TRACES_A_WINDOW = 50;
const LIKED = 100;
/** Narrow rows are cheap, so the extremes of length are looked for among many more. */
const SCANNED = 20_000;
const EXTREMES = 20;

export interface Pool {
  /** Each was taken with no regard to what it holds, so these show what is usual. */
  ordinary: Set<string>;
  /** Without those that are queued, or were promoted or dismissed. */
  traces: TraceSummary[];
}

/** About a thousand traces, found by index lookups whose cost does not grow with the project. */
export async function readPool(
  db: Database,
  project: Project,
  { feature, promptVersion, seed }: SampleQuery,
): Promise<Pool> {
  const filters = { feature, promptVersion };
  const all = traceSummaries(db, project, filters);
  const newestFirst = all.orderBy('traces.timestamp', 'desc');
  const [newest, oldest] = await Promise.all([
    newestFirst.limit(NEWEST).execute(),
    all.orderBy('traces.timestamp').limit(1).executeTakeFirst(),
  ]);
  const end = newest.at(-1);
  if (!end || !oldest) return { ordinary: new Set(), traces: [] };

  const ordinary = [...newest];
  const sought: TraceSummary[] = [];
  if (newest.length === NEWEST) {
    const offset = shareOf(sha256(String(seed)));
    const [from, until] = [Date.parse(oldest.timestamp), Date.parse(end.timestamp)];
    for (let window = 0; window < WINDOWS; window++) {
      const time = new Date(from + ((window + offset) / WINDOWS) * (until - from) + 1).toISOString();
      ordinary.push(...(await newestFirst.where('traces.timestamp', '<=', time).limit(TRACES_A_WINDOW).execute()));
    }

    const recent = newestFirst
      .clearSelect()
      .select(['traces.traceId', 'inputTokens', sql`length(input_preview)`.as('previewLength')])
      .limit(SCANNED);
    const liked = sql`select trace_id from trace_signals where project_id = ${project.id} and thumbs_up > 0 and thumbs_down = 0`;
    const pivot = ordinary[Math.floor(offset * ordinary.length)]?.traceId ?? '';
    const { rows } = await sql<{ traceId: string }>`
      with recent as materialized (${recent})
      (select trace_id from recent where input_tokens is not null order by input_tokens desc limit ${EXTREMES})
      union (select trace_id from recent order by preview_length limit ${EXTREMES})
      union (${liked} and trace_id >= ${pivot} order by trace_id limit ${LIKED / 2})
      union (${liked} and trace_id < ${pivot} order by trace_id desc limit ${LIKED / 2})`.execute(db);
    sought.push(
      ...(await traceSummaries(db, project, { ...filters, foundIds: rows.map(({ traceId }) => traceId) }).execute()),
    );
  }

  // Those sought come first, in case the budget for reading runs out.
  const traces = new Map([...sought, ...ordinary].map((trace) => [trace.traceId, trace]));
  for (const { traceId, rank, closure } of await readItems(db, project.id, [...traces.keys()]))
    if (rank || closure) traces.delete(traceId);
  return {
    ordinary: new Set(ordinary.map(({ traceId }) => traceId)),
    traces: [...traces.values()].filter(({ cancelled, error }) => !cancelled && error === null),
  };
}
