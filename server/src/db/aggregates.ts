import { type RawBuilder, sql } from 'kysely';

export function countWhere(condition: RawBuilder<unknown>): RawBuilder<number> {
  return sql`count(*) filter (where ${condition})`;
}

/** Null when no row has a value. */
export function total(column: string): RawBuilder<number | null> {
  return sql`sum(${sql.ref(column)})`;
}

/** By nearest rank, so each is a value that really occurred. */
export function percentiles(column: string): RawBuilder<{ p50: number | null; p95: number | null }> {
  return sql`json_build_object(
    'p50', percentile_disc(0.5) within group (order by ${sql.ref(column)}),
    'p95', percentile_disc(0.95) within group (order by ${sql.ref(column)})
  )`;
}
