import { sql } from 'kysely';
import { countWhere } from '../db/aggregates.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { ofEachTrace } from '../rollups/groups.ts';
import { type Latencies, latenciesAt, LATENCY_MEASURES, type Measures, MOST_SORTED } from '../rollups/measures.ts';
import { type Bounded, difference, passRate } from '../stats/interval.ts';
import { meanInterval, quantileRanks } from '../stats/measurements.ts';
import { wilson } from '../stats/proportions.ts';
import type { TraceRows } from '../traces/filters.ts';
import { countedTraces } from './counted.ts';
import type { Compared, Figure, Measure } from './schemas.ts';

export const TOTALS = [
  ...LATENCY_MEASURES,
  'errors',
  'checked',
  'failedChecks',
  'priced',
  'pricedUsd',
  'pricedUsdSquared',
] as const;
type Totals = Pick<Measures, (typeof TOTALS)[number]>;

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

/** Users' ids are in no rollup, so this reads the traces. */
async function feedbackFigures(db: Database, closed: TraceRows) {
  const reworked = await closed
    .innerJoin(...ofEachTrace('feedback', ['kind', 'changedCharRatio']))
    .where(sql<boolean>`kind in ('edited', 'regenerated')`)
    .select([
      'traces.traceId',
      // The largest of a trace's edits counts.
      sql<number | null>`max(changed_char_ratio)`.as('ratio'),
      sql<boolean>`bool_or(kind = 'regenerated')`.as('regenerated'),
    ])
    .groupBy('traces.traceId')
    .execute();
  const isReworked = isAnyOf(
    'traceId',
    reworked.map(({ traceId }) => traceId),
  );
  const { total, down, traceIds } = await db
    .selectFrom(countedTraces(closed).as('counted'))
    .select([
      sql<number>`count(*)`.as('total'),
      countWhere(sql`down`).as('down'),
      sql<string[] | null>`array_agg(trace_id) filter (where ${isReworked})`.as('traceIds'),
    ])
    .executeTakeFirstOrThrow();
  const countedIds = new Set(traceIds);
  const counted = reworked.filter(({ traceId }) => countedIds.has(traceId));
  const ratios = counted.flatMap(({ ratio }) => ratio ?? []);
  return {
    thumbsDownRate: rate(down, total),
    regenerationRate: rate(counted.filter(({ regenerated }) => regenerated).length, total),
    editRate: rate(ratios.length, total),
    editRatio: figure(ratios.length, passRate(ratios.map((value) => ({ value, weight: 1 })))),
  };
}

/** Exact where they are few, and else within 1%. */
async function readLatencies(traces: TraceRows, totals: Latencies, ranks: number[]): Promise<number[]> {
  if (totals.traces > MOST_SORTED) return latenciesAt(totals, ranks);
  // The middle of a rank's share, so that rounding cannot pick its neighbour.
  const shares = ranks.map((rank) => (rank - 0.5) / totals.traces);
  const { values } = await traces
    .select(sql<number[] | null>`percentile_disc(${shares}::float8[]) within group (order by latency_ms)`.as('values'))
    .executeTakeFirstOrThrow();
  return values ?? [];
}

async function latencyFigure(traces: TraceRows, totals: Latencies | undefined, quantile: number): Promise<Figure> {
  if (!totals) return figure(0, null);
  const ranks = [Math.ceil(quantile * totals.traces), ...(quantileRanks(totals.traces, quantile) ?? [])];
  const [value = null, lower, upper] = await readLatencies(traces, totals, ranks);
  return { value, interval: lower === undefined || upper === undefined ? null : [lower, upper], total: totals.traces };
}

function costFigure({ priced = 0, pricedUsd, pricedUsdSquared }: Partial<Totals>): Figure {
  if (pricedUsd == null) return figure(0, null);
  const mean = pricedUsd / priced;
  const deviation = Math.sqrt(Math.max(0, (pricedUsdSquared ?? 0) - mean * pricedUsd) / (priced - 1));
  return figure(priced, meanInterval(priced, mean, deviation), mean);
}

async function judgedFigures(traces: TraceRows): Promise<Figures['judged']> {
  const rows = await traces
    .innerJoin(...ofEachTrace('traceVerdicts', ['judge', 'version', 'passed', 'judgedAt']))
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

/** Of one version's traces. It has no totals when there are none. */
export async function readFigures(
  db: Database,
  traces: TraceRows,
  totals: Totals | undefined,
  feedbackClosedAt: string,
): Promise<Figures> {
  const [feedback, judged, latencyP50Ms, latencyP95Ms] = await Promise.all([
    feedbackFigures(db, traces.where('timestamp', '<', feedbackClosedAt)),
    judgedFigures(traces),
    latencyFigure(traces, totals, 0.5),
    latencyFigure(traces, totals, 0.95),
  ]);
  const { traces: count = 0, errors = 0, checked = 0, failedChecks = 0 } = totals ?? {};
  const measures = {
    ...feedback,
    latencyP50Ms,
    latencyP95Ms,
    errorRate: rate(errors, count),
    checkFailureRate: rate(failedChecks, checked),
    costUsd: costFigure(totals ?? {}),
  };
  return { measures, judged };
}
