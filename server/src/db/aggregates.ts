import { type RawBuilder, sql } from 'kysely';

export function countWhere(condition: RawBuilder<unknown>): RawBuilder<number> {
  return sql`count(*) filter (where ${condition})`;
}

/** Null when no row has a value. */
export function total(column: string): RawBuilder<number | null> {
  return sql`sum(${sql.ref(column)})`;
}

/** The p50 and p95 of `latency_ms` by nearest rank, so each is a latency that really occurred. */
export const latencyPercentiles = sql<{ p50: number | null; p95: number | null }>`json_build_object(
  'p50', percentile_disc(0.5) within group (order by latency_ms),
  'p95', percentile_disc(0.95) within group (order by latency_ms)
)`;
