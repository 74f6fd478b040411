import { CamelCasePlugin, Kysely, Migrator, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import type { Logger } from 'pino';
import { migrations } from '../../../migrations/index.ts';
import { AppError, messageOf } from '../lib/errors.ts';
import { parseJson } from '../lib/json.ts';
import { toUtc } from '../lib/time.ts';
import { startEmbedded } from './embedded/engine.ts';
import { startUpkeep } from './embedded/upkeep.ts';
import type { Database, Tables } from './tables.ts';

const OLDEST_POSTGRES = 15;

export interface Storage {
  db: Database;
  pool: pg.Pool;
  embedded: boolean;
  close(): Promise<void>;
}

export type StorageLocation = { url: string } | { dataDir: string };

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);
types.setTypeParser(pg.types.builtins.JSON, parseJson);
types.setTypeParser(pg.types.builtins.TIMESTAMPTZ, toUtc);

async function checkServer(pool: pg.Pool): Promise<void> {
  const { rows } = await pool
    .query<{ version: number; encoding: string }>(
      `select current_setting('server_version_num')::int / 10000 as version, current_setting('server_encoding') as encoding`,
    )
    .catch((cause: unknown) => {
      throw new AppError('unavailable', `Cannot reach the database of DATABASE_URL: ${messageOf(cause)}`, { cause });
    });
  if (!rows.every(({ version, encoding }) => version >= OLDEST_POSTGRES && encoding === 'UTF8')) {
    throw new AppError(
      'unavailable',
      `DATABASE_URL must name a UTF8 database on PostgreSQL ${OLDEST_POSTGRES} or newer.`,
    );
  }
}

/**
 * Makes processes that start together change the schema one after another. The locks of Kysely and
 * pg-boss do not cover the creation of their own first tables.
 */
export function inTurn<Result>(
  { db, embedded }: Pick<Storage, 'db' | 'embedded'>,
  change: () => Promise<Result>,
): Promise<Result> {
  if (embedded) return change();
  return db.transaction().execute(async (tx) => {
    await sql`select pg_advisory_xact_lock(hashtext('goldtrace schema'))`.execute(tx);
    return change();
  });
}

async function migrate(db: Database): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: () => Promise.resolve(migrations) } });
  const { error } = await migrator.migrateToLatest();
  if (!error) return;
  const message = /previously executed migration .* is missing/.test(messageOf(error))
    ? 'This database was written by a newer Goldtrace. Upgrade to open it.'
    : `Could not migrate the database: ${messageOf(error)}`;
  throw new AppError('unavailable', message, { cause: error });
}

/** Opens and migrates. Both engines speak the wire protocol, so one driver serves them. */
export async function openStorage(location: StorageLocation, log: Logger): Promise<Storage> {
  const engine = 'dataDir' in location ? await startEmbedded(location.dataDir) : undefined;
  const pool = new pg.Pool({
    types,
    ...('url' in location
      ? {
          connectionString: location.url,
          application_name: 'goldtrace',
          connectionTimeoutMillis: 10_000,
          keepAlive: true,
        }
      : engine?.poolConfig),
  });
  pool.on('error', (error) => log.warn(`A database connection was lost: ${error.message}`));
  // A connection that is lost while in use fails its query too. Without a listener it would end the process.
  pool.on('connect', (client) => client.on('error', () => undefined));

  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool }),
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  });
  const stopUpkeep = engine && startUpkeep(db, log);
  const close = async (): Promise<void> => {
    await stopUpkeep?.();
    await pool.end();
    await engine?.stop();
  };

  const storage = { db, pool, embedded: engine !== undefined, close };
  try {
    if (!engine) await checkServer(pool);
    await inTurn(storage, () => migrate(db));
  } catch (error) {
    await close();
    throw error;
  }
  return storage;
}

/** Whether the failure is the database's state and not our query, so that trying again later can work. */
export function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return /^(08|40|53|57|58|25006|55000)/.test(error.code ?? '');
  if (!(error instanceof Error)) return false;
  const code = 'code' in error ? String(error.code) : '';
  return (
    /^E(CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|AI_)/.test(code) ||
    /Connection terminated|trying to connect|not queryable/.test(error.message)
  );
}
