import { type AliasedRawBuilder, type RawBuilder, type Selectable, sql } from 'kysely';
import type { Database, Tables } from '../db/tables.ts';
import { ofTrace, type TraceRows } from '../traces/filters.ts';
import { entryOf, LATENCY_BIN } from './histogram.ts';
import { combining, type Measure, type Measures, OF_TRACES } from './measures.ts';

/** The labels that totals can be split by. */
export const DIMENSIONS = ['feature', 'promptVersion', 'model', 'environment'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

export interface Grouping<By extends Dimension, Wanted extends Measure> {
  by: readonly By[];
  measures: readonly Wanted[];
}

/** Traces that share some labels and a period, which is counted from 0. */
export type Group<By extends Dimension, Wanted extends Measure> = Record<By, string | null> &
  Pick<Measures, Wanted> & { period: number };

/** Of a trace, given the times at which one period ends and the next begins. */
export const periodAmong = (breaks: readonly string[]): RawBuilder<number> =>
  sql`width_bucket(timestamp, ${breaks}::timestamptz[])`;

type Join = <Builder extends { on(condition: RawBuilder<boolean>): Builder }>(join: Builder) => Builder;

/** The arguments that join some columns of a table to `traces`. Its others would make the filters' names ambiguous. */
export function ofEachTrace<Table extends keyof Tables, Column extends keyof Selectable<Tables[Table]> & string>(
  table: Table,
  columns: Column[],
): [AliasedRawBuilder<Pick<Selectable<Tables[Table]>, Column>, 'own'>, Join] {
  const rows = sql<Pick<Selectable<Tables[Table]>, Column>>`(
    select project_id as project, trace_id as trace, ${sql.join(columns.map((name) => sql.ref(name)))} from ${sql.table(table)}
  )`;
  // The sum hides the project, as in `ofTraces`. Else a new project's rows are all read again for each trace.
  return [rows.as('own'), (join) => join.on(sql`own.project = traces.project_id + 0 and own.trace = traces.trace_id`)];
}

/** Combines rows that have a `period`, the labels and the measures. */
export async function combineRows<By extends Dimension, Wanted extends Measure>(
  db: Database,
  rows: RawBuilder<unknown>,
  { by, measures }: Grouping<By, Wanted>,
): Promise<Group<By, Wanted>[]> {
  const keys = sql.join(['period', ...by].map((name) => sql.ref(name)));
  const combined = sql.join(measures.map((name) => sql`${combining(name)} as ${sql.ref(name)}`));
  return (await sql<Group<By, Wanted>>`select ${keys}, ${combined} from ${rows} as parts group by ${keys}`.execute(db))
    .rows;
}

/** Reads every one of the traces. `period` is an expression on their `timestamp`. */
export function groupTraces<By extends Dimension, Wanted extends Measure>(
  db: Database,
  traces: TraceRows,
  period: RawBuilder<unknown>,
  grouping: Grouping<By, Wanted>,
): Promise<Group<By, Wanted>[]> {
  // The planner leaves out whatever no measure reads.
  const rows = traces
    .leftJoin(...ofEachTrace('traceChecks', ['failed']))
    .selectAll('traces')
    .select([
      'thumbsUp',
      'thumbsDown',
      'failed',
      sql`exists (select from feedback where ${ofTrace} and kind = 'edited')`.as('edited'),
      period.as('period'),
      LATENCY_BIN.as('bin'),
    ]);
  const measures: readonly Measure[] = grouping.measures;
  const keys = ['period', ...grouping.by, ...(measures.includes('latencies') ? ['bin'] : [])];
  const columns = sql.join(keys.map((name) => sql.ref(name)));
  const totals = measures.map(
    (name) => sql`${name === 'latencies' ? entryOf(sql`bin`, sql`count(*)`) : OF_TRACES[name]} as ${sql.ref(name)}`,
  );
  return combineRows(
    db,
    sql`(select ${columns}, ${sql.join(totals)} from ${rows} as rows group by ${columns})`,
    grouping,
  );
}
