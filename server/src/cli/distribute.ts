import { distribute as distributeTables } from '../citus/distribute.ts';
import type { Address } from '../citus/nodes.ts';
import { connect } from '../db/connection.ts';
import { AppError } from '../lib/errors.ts';
import { readSettings } from '../lib/settings.ts';
import { plural } from '../lib/text.ts';

export interface DistributeOptions {
  worker?: string[];
  shards?: number;
}

function addressOf(text: string): Address {
  const url = URL.parse(`postgres://${text}`);
  if (!url?.hostname || url.host !== text)
    throw new AppError('invalid_input', '--worker takes a host, or a host and a port, such as citus-1:5432.');
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || 5432) };
}

export async function distribute({ worker = [], shards }: DistributeOptions): Promise<void> {
  const wishes = { workers: worker.map(addressOf), shards };
  const { DATABASE_URL: url } = readSettings(process.env);
  if (!url) throw new AppError('invalid_input', 'Set DATABASE_URL to a database on a Citus coordinator.');
  const { pool, close } = await connect({ url });
  const { moved, workers } = await distributeTables(pool, wishes).finally(close);

  console.log(moved ? 'Distributed the trace tables by trace id.' : 'The trace tables are distributed already.');
  for (const { host, port, shards } of workers) console.log(`  ${host}:${port}  ${plural(shards, 'shard')}`);
  if (workers.some(({ shards }) => !shards))
    console.log(
      'To move shards to a worker that has none, run this on the coordinator: select citus_rebalance_start()',
    );
}
