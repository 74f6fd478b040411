import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import pg from 'pg';
import packageJson from '../../../package.json' with { type: 'json' };
import { appliedMigrations, inLongTransaction } from '../db/migrate.ts';
import { listDistributed } from '../db/shards.ts';
import { AppError } from '../lib/errors.ts';
import { fixTextForms, listTables, readSequences } from './catalog.ts';
import { FORMAT, type Heading, type Row, toLine } from './file.ts';

const BATCH_CHARACTERS = 2 ** 21;
const MAX_BATCH_ROWS = 1000;
const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

/** A cursor and not COPY, because the embedded database holds the whole reply to a statement in memory. */
async function* readTable(client: pg.PoolClient, { table, columns }: Heading): AsyncGenerator<[string, number]> {
  const list = columns.map(pg.escapeIdentifier).join();
  await client.query(`declare backup no scroll cursor for select ${list} from ${pg.escapeIdentifier(table)}`);
  for (let size = 4; ;) {
    const { rows } = await client.query<Row>({ text: `fetch ${size} from backup`, rowMode: 'array', types: AS_TEXT });
    if (!rows.length) break;
    const text = rows.map(toLine).join('');
    yield [text, rows.length];
    size = Math.min(2 * size, MAX_BATCH_ROWS, Math.ceil((size * BATCH_CHARACTERS) / text.length));
  }
  await client.query('close backup');
}

/** Writes every row as of one moment, and ends `output`. Returns how many rows there were. */
export async function dump(
  pool: pg.Pool,
  output: Writable,
  { keyFingerprint, signal }: { keyFingerprint: string | null; signal: AbortSignal },
): Promise<number> {
  const distributed = await inLongTransaction(pool, listDistributed);
  return inLongTransaction(pool, async (client) => {
    await client.query('set transaction isolation level repeatable read');
    // Citus has no snapshot that spans its nodes, so writes wait. A lock takes no snapshot, so ours begins after it.
    if (distributed.length) await client.query(`lock table ${distributed.join()} in share mode`);
    await fixTextForms(client);
    const migrations = await appliedMigrations(client);
    if (!migrations.length) throw new AppError('not_found', 'This database holds no Goldtrace data to back up.');

    let rows = 0;
    async function* lines(): AsyncGenerator<string> {
      const { version } = packageJson;
      const createdAt = new Date().toISOString();
      yield toLine({ goldtraceBackup: FORMAT, version, createdAt, migrations, keyFingerprint });
      for (const heading of await listTables(client)) {
        yield toLine(heading);
        for await (const [text, count] of readTable(client, heading)) {
          rows += count;
          yield text;
        }
      }
      // Sequences ignore the snapshot. Read last, they are past every id that was written.
      yield toLine({ rows, sequences: await readSequences(client) });
    }
    // The buffer lets one batch be compressed while the next is read.
    const options = { level: constants.Z_BEST_SPEED, chunkSize: 2 ** 20, highWaterMark: 2 * BATCH_CHARACTERS };
    await pipeline(lines, createGzip(options), output, { signal });
    return rows;
  });
}
