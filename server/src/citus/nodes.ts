import type pg from 'pg';
import { hasCitus } from '../db/shards.ts';
import { AppError, messageOf } from '../lib/errors.ts';

export interface Address {
  host: string;
  port: number;
}

export async function enableCitus(client: pg.PoolClient): Promise<void> {
  if (await hasCitus(client)) return;
  if (!(await client.query(`select from pg_available_extensions where name = 'citus'`)).rowCount)
    throw new AppError(
      'unavailable',
      'The PostgreSQL of DATABASE_URL does not have Citus installed. Name a Citus coordinator. Nothing was changed.',
    );
  await client.query('create extension citus').catch((cause: unknown) => {
    throw new AppError(
      'unavailable',
      `Could not switch Citus on: ${messageOf(cause)}. It takes a superuser, and citus in shared_preload_libraries.`,
      { cause },
    );
  });
}

/** One that is registered already stays as it is. */
export async function addWorker(client: pg.PoolClient, { host, port }: Address): Promise<void> {
  await client.query('select citus_add_node($1, $2)', [host, port]).catch((cause: unknown) => {
    throw new AppError(
      'unavailable',
      `Could not add the worker ${host}:${port}: ${messageOf(cause)}. It must let the coordinator sign in, and have a ` +
        'database of the same name in which `create extension citus` was run.',
      { cause },
    );
  });
}

/** Without a worker, Citus would quietly put every shard on the coordinator. */
export async function requireWorkers(client: pg.PoolClient): Promise<void> {
  const { rows } = await client.query<Address & { answers: boolean }>(
    `select nodename as host, nodeport as port, citus_check_connection_to_node(nodename, nodeport) as answers
     from pg_dist_node where groupid <> 0 and isactive and noderole = 'primary' and shouldhaveshards`,
  );
  if (!rows.length)
    throw new AppError('unavailable', 'This Citus database has no workers. Name each with --worker host:port.');
  const silent = rows.filter(({ answers }) => !answers).map(({ host, port }) => `${host}:${port}`);
  if (silent.length)
    throw new AppError('unavailable', `The coordinator cannot reach ${silent.join(', ')}. Every worker must be up.`);
}

/** How many shards of `traces` each worker holds. */
export async function countShards(client: pg.PoolClient): Promise<(Address & { shards: number })[]> {
  const { rows } = await client.query<Address & { shards: number }>(
    `select nodename as host, nodeport as port, (
       select count(*) from pg_dist_placement join pg_dist_shard using (shardid)
       where groupid = pg_dist_node.groupid and logicalrelid = 'traces'::regclass
     ) as shards
     from pg_dist_node where groupid <> 0 and noderole = 'primary' order by 1, 2`,
  );
  return rows;
}
