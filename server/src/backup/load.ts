import pg from 'pg';
import { appliedMigrations, inLongTransaction, lockSchema, migrate } from '../db/migrate.ts';
import { listDistributed } from '../db/shards.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { fixTextForms, listForeignKeys, listTables } from './catalog.ts';
import { copyInto, toCopyLine } from './copy.ts';
import { type Backup, damaged, type Ending, type Heading } from './file.ts';

const BATCH_CHARACTERS = 2 ** 22;

/** A schema with no project is empty too: that is how a new Citus cluster is prepared. */
async function requireEmpty(client: pg.PoolClient, { header }: Backup): Promise<void> {
  const applied = await appliedMigrations(client);
  const taken = applied.length
    ? (await client.query('select from projects limit 1')).rowCount
    : (await listTables(client)).length;
  if (taken) {
    throw new AppError(
      'conflict',
      'This database is not empty, and a restore never replaces data. Restore into a new database or a new --data-dir, ' +
        'before a server starts on it.',
    );
  }
  if (applied.length > header.migrations.length)
    throw new AppError(
      'conflict',
      "This database has a newer schema than the backup's. Restore into one with no tables.",
    );
}

/** Loads the rows, and takes each table that it meets out of `missing`. */
async function loadRows(client: pg.PoolClient, { entries }: Backup, missing: Set<string>): Promise<Ending> {
  let heading: Heading | undefined;
  let ending: Ending | undefined;
  let [batch, rows] = ['', 0];
  let copying: Promise<unknown> = Promise.resolve();

  /** Waits only for the batch before, so that the next is read while this one is stored. */
  async function flush(): Promise<void> {
    await copying;
    if (heading && batch) (copying = copyInto(client, heading, batch)).catch(() => undefined);
    batch = '';
  }

  // Not `for await`, which on a failure would close the file before the caller has checked the rest of it.
  for (let entry = (await entries.next()).value; entry; entry = (await entries.next()).value) {
    if (ending) throw damaged('it goes on after its end');
    if (Array.isArray(entry)) {
      if (!heading) throw damaged('a row has no table');
      batch += toCopyLine(entry);
      rows++;
      if (batch.length > BATCH_CHARACTERS) await flush();
      continue;
    }
    await flush();
    if ('rows' in entry) ending = entry;
    else if (missing.delete(entry.table)) heading = entry;
    else throw new Error(`its table "${entry.table}" is not in the schema`);
  }
  await copying;
  if (ending?.rows !== rows) throw damaged('rows are missing');
  return ending;
}

async function load(client: pg.PoolClient, backup: Backup): Promise<number> {
  await lockSchema(client);
  await requireEmpty(client, backup);
  // Citus refuses to change foreign keys in a transaction that has used several connections to one worker.
  if ((await listDistributed(client)).length)
    await client.query(`set local citus.multi_shard_modify_mode = 'sequential'`);
  await migrate(client, backup.header.migrations.at(-1));
  await fixTextForms(client);

  const tables = (await listTables(client)).map(({ table }) => table);
  const foreignKeys = await listForeignKeys(client);
  for (const { drop } of foreignKeys) await client.query(drop);
  // Rows that a migration made are in the backup too.
  for (const table of tables) await client.query(`delete from ${pg.escapeIdentifier(table)}`);

  const missing = new Set(tables);
  const { rows, sequences } = await loadRows(client, backup, missing);
  if (missing.size) throw new Error(`it lacks the tables ${[...missing].join(', ')}`);
  for (const [name, value] of Object.entries(sequences))
    await client.query('select setval(quote_ident($1), $2)', [name, value]);
  for (const { add } of foreignKeys) await client.query(add);

  await migrate(client);
  for (const { table } of await listTables(client)) await client.query(`analyze ${pg.escapeIdentifier(table)}`);
  return rows;
}

/**
 * Makes the backup's own schema, loads it, and migrates it to today's, all in one transaction. Returns how many rows
 * there were.
 */
export async function restore(pool: pg.Pool, backup: Backup): Promise<number> {
  try {
    return await inLongTransaction(pool, (client) => load(client, backup));
  } catch (cause) {
    if (cause instanceof AppError) throw cause;
    // The database may choke on damage before the checksum at the end shows it. Reading on throws the true cause.
    while (!(await backup.entries.next()).done);
    throw new AppError('unavailable', `Could not load the backup: ${messageOf(cause)}. Nothing was restored.`, {
      cause,
    });
  }
}
