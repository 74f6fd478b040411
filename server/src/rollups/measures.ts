import { type RawBuilder, sql } from 'kysely';
import { countWhere, total } from '../db/aggregates.ts';
import { sumKnown } from '../lib/collections.ts';
import { toMicros } from '../lib/time.ts';
import { valuesAt } from './histogram.ts';

/** What is known of a set of traces. Those of two sets give those of both. */
export interface Measures {
  traces: number;
  errors: number;
  thumbsUp: number;
  thumbsDown: number;
  edited: number;
  checked: number;
  failedChecks: number;
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
  unpricedCalls: number;
  /** Traces of which every call has a price. One with an unpriced call would look cheaper than it was. */
  priced: number;
  pricedUsd: number | null;
  pricedUsdSquared: number | null;
  firstAt: string;
  lastAt: string;
  fastestMs: number;
  slowestMs: number;
  latencies: Buffer;
}
export type Measure = keyof Measures;

const FULL_COST = sql`case when unpriced_calls = 0 then cost_usd end`;

/** Each over rows of `matchingTraces`. Those of edits and checks need the columns `edited` and `failed` too. */
export const OF_TRACES: { [Name in Exclude<Measure, 'latencies'>]: RawBuilder<Measures[Name]> } = {
  traces: sql`count(*)`,
  errors: countWhere(sql`error is not null`),
  thumbsUp: countWhere(sql`thumbs_up > 0`),
  thumbsDown: countWhere(sql`thumbs_down > 0`),
  edited: countWhere(sql`edited`),
  checked: sql`count(failed)`,
  failedChecks: countWhere(sql`failed <> '{}'`),
  inputTokens: total('inputTokens'),
  outputTokens: total('outputTokens'),
  costUsd: total('costUsd'),
  unpricedCalls: sql`sum(unpriced_calls)`,
  priced: sql`count(${FULL_COST})`,
  pricedUsd: sql`sum(${FULL_COST})`,
  // PostgreSQL refuses a square that is too small to hold.
  pricedUsdSquared: sql`sum(greatest(${FULL_COST}, 1e-100) ^ 2)`,
  firstAt: sql`min(timestamp)`,
  lastAt: sql`max(timestamp)`,
  fastestMs: sql`min(latency_ms)`,
  slowestMs: sql`max(latency_ms)`,
};

export const ALL_MEASURES = [...Object.keys(OF_TRACES), 'latencies'] as Measure[];

/** How those of several sets combine, where it is not by their sum. */
const EXTREMES: Partial<Record<Measure, 'min' | 'max'>> = {
  firstAt: 'min',
  lastAt: 'max',
  fastestMs: 'min',
  slowestMs: 'max',
};

/** Over rows that each hold the measure. */
export function combining(name: Measure): RawBuilder<unknown> {
  if (name === 'latencies') return sql`string_agg(latencies, '')`;
  return sql`${sql.raw(EXTREMES[name] ?? 'sum')}(${sql.ref(name)})`;
}

function combineValues(name: Measure, values: Measures[Measure][]): Measures[Measure] {
  if (name === 'latencies') return Buffer.concat(values as Buffer[]);
  const extreme = EXTREMES[name];
  if (!extreme) return sumKnown(values as (number | null)[]);
  const size = (value: Measures[Measure]): number => (typeof value === 'string' ? toMicros(value) : Number(value));
  return values.reduce((best, value) => (size(value) < size(best) === (extreme === 'min') ? value : best));
}

/** The measures of all these sets together. Its other fields are those of the first. */
export function combine<Row extends object>(rows: readonly [Row, ...Row[]]): Row {
  const [first] = rows;
  if (rows.length === 1) return first;
  const names = ALL_MEASURES.filter((name) => name in first);
  const valuesOf = (name: Measure): Measures[Measure][] => rows.map((row: Partial<Measures>) => row[name] ?? null);
  return { ...first, ...Object.fromEntries(names.map((name) => [name, combineValues(name, valuesOf(name))])) };
}

export const LATENCY_MEASURES = ['traces', 'fastestMs', 'slowestMs', 'latencies'] as const;
export type Latencies = Pick<Measures, (typeof LATENCY_MEASURES)[number]>;

/** Up to this many traces, sorting their latencies is quick, so callers that promise exact percentiles do that. */
export const MOST_SORTED = 10_000;

/** Within 1% of the latency at each rank, counted from 1. */
export function latenciesAt({ traces, fastestMs, slowestMs, latencies }: Latencies, ranks: number[]): number[] {
  return valuesAt(latencies, ranks).map((value, index) => {
    if (ranks[index] === 1) return fastestMs;
    return ranks[index] === traces ? slowestMs : Math.min(slowestMs, Math.max(fastestMs, value));
  });
}

/** By nearest rank. */
export function percentilesOf(measures: Latencies): { p50: number; p95: number } {
  const ranks = [0.5, 0.95].map((share) => Math.ceil(share * measures.traces));
  const [p50 = 0, p95 = 0] = latenciesAt(measures, ranks);
  return { p50, p95 };
}
