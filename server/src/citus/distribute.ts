import type pg from 'pg';
import { inLongTransaction, lockSchema, migrate } from '../db/migrate.ts';
import { distributeTable, followTraces, listDistributed, SHARDED_TABLES } from '../db/shards.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { sumOf } from '../stats/interval.ts';
import { addWorker, type Address, countShards, enableCitus, requireWorkers } from './nodes.ts';

const DEFAULT_SHARDS = 32;

export interface Wishes {
  workers: Address[];
  shards: number | undefined;
}

export interface Distribution {
  /** False if the tables had been distributed before. */
  moved: boolean;
  workers: Awaited<ReturnType<typeof countShards>>;
}

async function moveTables(client: pg.PoolClient, shards: number | undefined): Promise<Distribution> {
  const moved = !(await listDistributed(client)).includes('traces');
  if (moved) {
    // All at once, since a writer that got in between two of them would wait for one while it held the next.
    await client.query(`lock table ${SHARDED_TABLES.join()}`);
    await distributeTable(client, 'traces', shards ?? DEFAULT_SHARDS);
  }
  await followTraces(client);

  const workers = await countShards(client);
  const existing = sumOf(workers, (worker) => worker.shards);
  if (shards && shards !== existing)
    throw new AppError('conflict', `The trace tables have ${existing} shards already. Leave --shards out.`);
  return { moved, workers };
}

/** Each step is a transaction that does nothing if it was done before, so any interruption is mended by another call. */
export async function distribute(pool: pg.Pool, { workers, shards }: Wishes): Promise<Distribution> {
  const step = <Result>(work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> =>
    inLongTransaction(pool, (client) => lockSchema(client).then(() => work(client)));
  try {
    await step(enableCitus);
    for (const worker of workers) await step((client) => addWorker(client, worker));
    await step(requireWorkers);
    await step(migrate);
    return await step((client) => moveTables(client, shards));
  } catch (cause) {
    if (cause instanceof AppError) throw cause;
    throw new AppError('unavailable', `Could not distribute the tables: ${messageOf(cause)}. No trace was moved.`, {
      cause,
    });
  }
}
