import { type RawBuilder, sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { atOneMoment } from '../db/transactions.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { groupBy } from '../lib/collections.ts';
import { matchingTraces, type RowFilters } from '../traces/filters.ts';
import { blockRunsOf, bucketAtOrAfter, bucketOf, isWithin, type Run, runsOf, without } from './buckets.ts';
import {
  combineRows,
  type Dimension,
  DIMENSIONS,
  type Group,
  type Grouping,
  groupTraces,
  periodAmong,
} from './groups.ts';
import { findStaleBuckets } from './marks.ts';
import { combine, type Measure } from './measures.ts';

/** Each is a condition of the query on the traces. */
const MOST_STALE_RUNS = 1500;
/** Wider than the times that a trace may have. */
const ALL_TIME: Run = [bucketOf('1960-01-01T00:00:00Z'), bucketOf('9999-01-01T00:00:00Z')];

export type RollupFilters = Pick<RowFilters, Dimension | 'from' | 'to'>;

export interface Question<By extends Dimension, Wanted extends Measure> extends Grouping<By, Wanted> {
  filters: RollupFilters;
  /** The times, in order and within the filters' range, at which one period ends and the next begins. */
  breaks?: readonly string[];
}

/** The totals of the traces that the list would show for these filters. Groups with no trace are left out. */
export type Tally = <By extends Dimension, Wanted extends Measure>(
  question: Question<By, Wanted>,
) => Promise<Group<By, Wanted>[]>;

export function canRollUp(filters: object): boolean {
  const known: string[] = [...DIMENSIONS, 'from', 'to'];
  return Object.entries(filters).every(([name, value]) => value === undefined || known.includes(name));
}

/** Of each period, the whole buckets that are up to date. */
function freshRuns({ filters: { from, to }, breaks = [] }: Question<Dimension, Measure>, stale: Run[]): Run[][] {
  const ends = [...breaks, to];
  return [from, ...breaks].map((start, period) => {
    const end = ends[period];
    return without([start ? bucketAtOrAfter(start) : ALL_TIME[0], end ? bucketOf(end) : ALL_TIME[1]], stale);
  });
}

function rollupsOf(project: Project, filters: RollupFilters, fresh: Run[][]): RawBuilder<unknown> {
  const blocks = fresh.flatMap((runs, period) =>
    runs.flatMap((run) => blockRunsOf(run)).map(({ span, run }) => [period, span, ...run]),
  );
  const columns = [0, 1, 2, 3].map((column) => sql`${blocks.map((block) => block[column])}::integer[]`);
  const labels = DIMENSIONS.flatMap((name) => {
    const value = filters[name];
    return value === undefined ? [] : sql`and ${isAnyOf(name, redactorOf(project).storedForms(value))}`;
  });
  // The offset keeps it to one walk of the index for each run, whatever the planner's statistics say.
  return sql`(
    select period, found.* from unnest(${sql.join(columns)}) as run(period, size, start, stop) cross join lateral (
      select * from rollups where project_id = ${project.id} and span = size and bucket >= start and bucket < stop
      ${sql.join(labels, sql` `)} offset 0
    ) as found
  )`;
}

async function answer<By extends Dimension, Wanted extends Measure>(
  db: Database,
  project: Project,
  stale: Run[],
  question: Question<By, Wanted>,
): Promise<Group<By, Wanted>[]> {
  const { filters, breaks = [], by } = question;
  const { from, to } = filters;
  const fresh = freshRuns(question, stale);
  const touched: Run = [from ? bucketOf(from) : ALL_TIME[0], to ? bucketAtOrAfter(to) : ALL_TIME[1]];
  const rest = without(touched, fresh.flat());

  const groups = await combineRows(db, rollupsOf(project, filters, fresh), question);
  if (!rest.length) return groups;
  const traces = matchingTraces(db, project, filters).where(isWithin(rest));
  const parts = [...groups, ...(await groupTraces(db, traces, periodAmong(breaks), question))];
  const keyOf = (group: Group<By, Wanted>): string => JSON.stringify([group.period, ...by.map((name) => group[name])]);
  return [...groupBy(parts, keyOf).values()].map((own) => combine(own));
}

async function findStaleRuns(db: Database, { id }: Project): Promise<Run[]> {
  const buckets = await findStaleBuckets(db, id);
  return buckets ? runsOf(buckets, MOST_STALE_RUNS) : [ALL_TIME];
}

/** Every question that `read` asks sees one moment, so a trace that moves meanwhile still counts once. */
export function withTally<Result>(
  db: Database,
  project: Project,
  read: (tally: Tally) => Promise<Result>,
): Promise<Result> {
  let stale: Run[] = [];
  return atOneMoment(
    db,
    async (tx) => {
      stale = await findStaleRuns(tx, project);
      return read((question) => answer(tx, project, stale, question));
    },
    // A trace can only have passed between the rollups and the rest if a bucket that was fresh is so no longer.
    async () => (await findStaleRuns(db, project)).every((run) => !without(run, stale).length),
  );
}

export function tally<By extends Dimension, Wanted extends Measure>(
  db: Database,
  project: Project,
  question: Question<By, Wanted>,
): Promise<Group<By, Wanted>[]> {
  return withTally(db, project, (ask) => ask(question));
}
