import { type Selectable, sql } from 'kysely';
import { countWhere } from '../db/aggregates.ts';
import type { Database, Tables } from '../db/tables.ts';
import { type Bounded, difference, passRate } from '../stats/interval.ts';
import { meanInterval, quantileRanks } from '../stats/measurements.ts';
import { wilson } from '../stats/proportions.ts';
import { ofTrace, type TraceRows } from '../traces/filters.ts';
import { countedTraces } from './counted.ts';
import type { Compared, Figure, Measure } from './schemas.ts';

export interface Figures {
  measures: Record<Measure, Figure>;
  /** The version with the latest verdict comes first. */
  judged: { judge: string; version: number; failureRate: Figure; unreadable: number; models: string[] }[];
}

const figure = (total: number, found: Bounded | null, value = found?.estimate ?? null): Figure => ({
  value,
  interval: found && [found.lower, found.upper],
  total,
});
const rate = (events: number, total: number): Figure => ({ ...figure(total, wilson(events, total)), events });

export function compare(next: Figure, old: Figure | undefined): Compared {
  if (next.value === null || !old || old.value === null) return { ...next, change: null, changeInterval: null };
  const bounds = (estimate: number, [lower, upper]: [number, number]): Bounded => ({ estimate, lower, upper });
  const found =
    next.interval && old.interval && difference(bounds(next.value, next.interval), bounds(old.value, old.interval));
  return { ...next, change: next.value - old.value, changeInterval: found && [found.lower, found.upper] };
}

// Each table beside `traces` is read by key for each trace. Until a new table has statistics, a join may be planned as a
// scan for each row.

async function feedbackFigures(db: Database, projectId: number, closed: TraceRows) {
  const totals = await db
    .selectFrom(countedTraces(closed).as('counted'))
    .crossJoinLateral(
      // The largest of a trace's edits counts.
      sql`(
        select max(changed_char_ratio) as ratio, bool_or(kind = 'regenerated') as regenerated from feedback
        where project_id = ${projectId} and trace_id = counted.trace_id and kind in ('edited', 'regenerated')
      )`.as('given'),
    )
    .select([
      sql<number>`count(*)`.as('total'),
      countWhere(sql`down`).as('down'),
      countWhere(sql`regenerated`).as('regenerated'),
      sql<number[]>`coalesce(array_agg(ratio) filter (where ratio is not null), '{}')`.as('ratios'),
    ])
    .executeTakeFirstOrThrow();
  const { total, down, regenerated, ratios } = totals;
  return {
    thumbsDownRate: rate(down, total),
    regenerationRate: rate(regenerated, total),
    editRate: rate(ratios.length, total),
    editRatio: figure(ratios.length, passRate(ratios.map((value) => ({ value, weight: 1 })))),
  };
}

async function latencyFigures(traces: TraceRows, count: number) {
  const quantiles = [0.5, 0.95];
  // The middle of a rank's share, so that rounding cannot pick its neighbour.
  const shares = quantiles.flatMap((quantile) => [
    quantile,
    ...(quantileRanks(count, quantile)?.map((rank) => (rank - 0.5) / count) ?? [null, null]),
  ]);
  const { values } = await traces
    .select(
      sql<(number | null)[] | null>`percentile_disc(${shares}::float8[]) within group (order by latency_ms)`.as(
        'values',
      ),
    )
    .executeTakeFirstOrThrow();
  const at = (start: number): Figure => {
    const [value = null, lower = null, upper = null] = values?.slice(start) ?? [];
    return { value, interval: lower === null || upper === null ? null : [lower, upper], total: count };
  };
  return { latencyP50Ms: at(0), latencyP95Ms: at(3) };
}

async function judgedFigures(traces: TraceRows): Promise<Figures['judged']> {
  const rows = await traces
    .crossJoinLateral(
      sql<Selectable<Tables['traceVerdicts']>>`(
        select judge, version, passed, judged_at from trace_verdicts where ${ofTrace} offset 0
      )`.as('verdicts'),
    )
    .select([
      'judge',
      'version',
      countWhere(sql`not passed`).as('failed'),
      countWhere(sql`passed is not null`).as('readable'),
      countWhere(sql`passed is null`).as('unreadable'),
      sql<string[]>`array_remove(array_agg(distinct traces.model), null)`.as('models'),
    ])
    .groupBy(['judge', 'version'])
    .orderBy(sql`max(judged_at)`, 'desc')
    .execute();
  return rows.map(({ failed, readable, ...row }) => ({ ...row, failureRate: rate(failed, readable) }));
}

/** Of one version's traces. */
export async function readFigures(
  db: Database,
  projectId: number,
  traces: TraceRows,
  feedbackClosedAt: string,
): Promise<Figures> {
  // A trace with an unpriced call would look cheaper than it was.
  const cost = sql`case when unpriced_calls = 0 then cost_usd end`;
  const [totals, feedback, judged] = await Promise.all([
    traces
      .leftJoinLateral(sql`(select failed from trace_checks where ${ofTrace} offset 0)`.as('checks'), (join) =>
        join.onTrue(),
      )
      .select([
        sql<number>`count(*)`.as('count'),
        sql<number>`count(failed)`.as('checked'),
        countWhere(sql`failed <> '{}'`).as('failed'),
        countWhere(sql`error is not null`).as('errors'),
        sql<number>`count(${cost})`.as('priced'),
        sql<number | null>`avg(${cost})`.as('meanCost'),
        sql<number | null>`stddev_samp(${cost})`.as('costDeviation'),
      ])
      .executeTakeFirstOrThrow(),
    feedbackFigures(db, projectId, traces.where('timestamp', '<', feedbackClosedAt)),
    judgedFigures(traces),
  ]);
  const { count, errors, checked, failed, priced, meanCost, costDeviation } = totals;
  const measures = {
    ...feedback,
    ...(await latencyFigures(traces, count)),
    errorRate: rate(errors, count),
    checkFailureRate: rate(failed, checked),
    costUsd: figure(priced, meanInterval(priced, meanCost ?? 0, costDeviation ?? 0), meanCost),
  };
  return { measures, judged };
}
