import type pg from 'pg';

/**
 * The tables that Citus spreads over its workers by trace id, so that all rows of one trace are on one node. A query
 * may join them to each other by trace id, but not to any other table. See docs/scaling.md.
 */
export const SHARDED_TABLES = [
  'traces',
  'spans',
  'span_supplements',
  'feedback',
  'trace_signals',
  'trace_checks',
  'trace_verdicts',
];

export async function hasCitus(client: pg.PoolClient): Promise<boolean> {
  return (await client.query(`select from pg_extension where extname = 'citus'`)).rowCount === 1;
}

/** The quoted names of the tables that Citus keeps on its workers. None without Citus. */
export async function listDistributed(client: pg.PoolClient): Promise<string[]> {
  if (!(await hasCitus(client))) return [];
  const { rows } = await client.query<{ name: string }>(
    'select logicalrelid::text as name from pg_dist_partition order by 1',
  );
  return rows.map(({ name }) => name);
}

/** Moves a table's rows to the workers. The first gets `shards` of them, and the others follow it. */
export async function distributeTable(client: pg.PoolClient, table: string, shards?: number): Promise<void> {
  await client.query(
    `select create_distributed_table($1, 'trace_id', colocate_with => $2, shard_count => $3)`,
    shards ? [table, 'none', shards] : [table, 'traces', null],
  );
  // Citus leaves the old rows behind, out of sight, where no erasure would reach them.
  await client.query('select truncate_local_data_after_distributing_table($1)', [table]);
}

/** Where `traces` is distributed, puts the sharded tables that are not yet, such as a migration's new one, beside it. */
export async function followTraces(client: pg.PoolClient): Promise<void> {
  const distributed = await listDistributed(client);
  if (!distributed.includes('traces')) return;
  const { rows } = await client.query<{ name: string }>(
    'select name from unnest($1::text[]) as name where name <> all($2) and to_regclass(name) is not null',
    [SHARDED_TABLES, distributed],
  );
  for (const { name } of rows) await distributeTable(client, name);
}
