import { Kysely, Migrator, PostgresAdapter, PostgresDialect, type PostgresPoolClient } from 'kysely';
import type pg from 'pg';
import { migrations } from '../../../migrations/index.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { followTraces, listDistributed } from './shards.ts';

/** Kysely's own, which say what a schema is and hold no data. */
export const MIGRATION_TABLES = ['kysely_migration', 'kysely_migration_lock'];

/** The caller's transaction covers the migrations, so Kysely must not begin one. */
class InsideTransaction extends PostgresAdapter {
  override get supportsTransactionalDdl(): boolean {
    return false;
  }

  // The caller has locked the schema. Kysely's own unlocking fails after a failed migration, and hides its error.
  override async acquireMigrationLock(): Promise<void> {}
  override async releaseMigrationLock(): Promise<void> {}
}

/** Up to a semicolon that is in no comment, quotes or dollar quotes. */
const STATEMENT = /(?:--.*|'[^']*'|"[^"]*"|\$(\w*)\$[^]*?\$\1\$|[^;])+/g;

/** For a change to a distributed table, Citus sends its workers the whole text that the statement came in. */
function oneAtATime(client: pg.PoolClient) {
  return async (text: string, values: unknown[]): Promise<pg.QueryResult | undefined> => {
    if (values.length) return client.query(text, values);
    let result;
    for (const [statement] of text.matchAll(STATEMENT)) if (statement.trim()) result = await client.query(statement);
    return result;
  };
}

async function migratorOn(client: pg.PoolClient): Promise<Migrator> {
  const query = (await listDistributed(client)).length ? oneAtATime(client) : client.query.bind(client);
  const lent = { query, release() {} } as unknown as PostgresPoolClient;
  const dialect = new PostgresDialect({ pool: { connect: async () => lent, end: async () => {} } });
  dialect.createAdapter = () => new InsideTransaction();
  return new Migrator({ db: new Kysely({ dialect }), provider: { getMigrations: async () => migrations } });
}

/** Runs `work` in a transaction that may be long, on a connection that it gets to use directly. */
export async function inLongTransaction<Result>(
  pool: pg.Pool,
  work: (client: pg.PoolClient) => Promise<Result>,
): Promise<Result> {
  const client = await pool.connect();
  try {
    await client.query('begin; set local idle_in_transaction_session_timeout = 0; set local statement_timeout = 0');
    const result = await work(client);
    await client.query('commit');
    client.release();
    return result;
  } catch (error) {
    // Ending the connection rolls back, whatever state it is in.
    client.release(true);
    throw error;
  }
}

/**
 * Makes processes that start together change the schema one after another, until the transaction ends. The locks of
 * Kysely and pg-boss do not cover the creation of their own first tables.
 */
export async function lockSchema(client: pg.PoolClient): Promise<void> {
  await client.query(`select pg_advisory_xact_lock(hashtext('goldtrace schema'))`);
}

export function refuseNewer(applied: string[], what: string): void {
  const unknown = applied.find((name) => !Object.hasOwn(migrations, name));
  if (unknown === undefined) return;
  throw new AppError(
    'unavailable',
    `This ${what} was written by a newer Goldtrace: it has the migration ${unknown}, which this version lacks. ` +
      'Nothing was changed. Upgrade to open it.',
  );
}

/** Oldest first, and none in a new database. One from a newer version is refused. */
export async function appliedMigrations(client: pg.PoolClient): Promise<string[]> {
  const { rowCount } = await client.query(`select where to_regclass('kysely_migration') is not null`);
  if (!rowCount) return [];
  const { rows } = await client.query<{ name: string }>('select name from kysely_migration order by name collate "C"');
  const applied = rows.map(({ name }) => name);
  refuseNewer(applied, 'database');
  return applied;
}

/** Brings the schema up to `target`, by default the latest. Call it in a transaction that has locked the schema. */
export async function migrate(client: pg.PoolClient, target = Object.keys(migrations).sort().at(-1)): Promise<void> {
  // Kysely reads the whole catalog even when there is nothing to do, which would slow every start.
  if (!target || (await appliedMigrations(client)).includes(target)) return;
  const { error } = await (await migratorOn(client)).migrateTo(target);
  if (error) throw new AppError('unavailable', `Could not migrate the database: ${messageOf(error)}`, { cause: error });
  await followTraces(client);
}
