import { CamelCasePlugin, Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import type { Logger } from 'pino';
import { AppError, messageOf } from '../lib/errors.ts';
import { parseJson } from '../lib/json.ts';
import { toUtc } from '../lib/time.ts';
import { startEmbedded } from './embedded/engine.ts';
import { startUpkeep } from './embedded/upkeep.ts';
import { inLongTransaction, lockSchema, migrate } from './migrate.ts';
import { cutWhenSilent } from './outages.ts';
import type { Database, Tables } from './tables.ts';

const OLDEST_POSTGRES = 15;
const CONNECT_SECONDS = 10;

export interface Connection {
  pool: pg.Pool;
  embedded: boolean;
  close(): Promise<void>;
}

export interface Storage extends Connection {
  db: Database;
  /** From now on, a wait for a connection or for a statement's answer fails after this time. */
  limitWaits(seconds: number): void;
}

export type StorageLocation = { url: string } | { dataDir: string };

// A commit must be on disk when it is acknowledged, and a process that has gone must not keep its locks.
const SESSION_SETTINGS = `
  set idle_in_transaction_session_timeout = '60s';
  -- Compiling a query on many traces took longer than it saved.
  set jit = off;
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off';
  -- PostgreSQL on Windows cannot notice that the client of a running statement has gone.
  select set_config('client_connection_check_interval', '1s', false) where version() !~* 'windows|visual c|mingw|msvc'`;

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

/** Connects, and changes nothing. Both engines speak the wire protocol, so one driver serves them. */
export async function connect(location: StorageLocation): Promise<Connection> {
  const engine = 'dataDir' in location ? await startEmbedded(location.dataDir) : undefined;
  const pool = new pg.Pool({
    types,
    ...('url' in location
      ? {
          connectionString: location.url,
          application_name: 'goldtrace',
          connectionTimeoutMillis: CONNECT_SECONDS * 1000,
          keepAlive: true,
          onConnect: (client: pg.ClientBase): unknown => client.query(SESSION_SETTINGS),
        }
      : engine?.poolConfig),
  });
  // A lost connection fails its query too, or is replaced if it was idle. Without listeners it would end the process.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));

  async function close(): Promise<void> {
    await pool.end();
    await engine?.stop();
  }
  if (!engine) await checkServer(pool);
  return { pool, embedded: engine !== undefined, close };
}

/** Connects and migrates. */
export async function openStorage(location: StorageLocation, log: Logger): Promise<Storage> {
  const { pool, embedded, close } = await connect(location);
  // The failed rollback that follows hides this cause from the request that was using the connection.
  const report = (error: Error): void => log.warn(`A database connection was lost: ${error.message}`);
  pool.on('acquire', (client) => client.listeners('error').includes(report) || client.on('error', report));
  try {
    await inLongTransaction(pool, async (client) => {
      await lockSchema(client);
      await migrate(client);
    });
  } catch (error) {
    await close();
    throw error;
  }

  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool }),
    plugins: [new CamelCasePlugin({ maintainNestedObjectKeys: true })],
  });
  const stopUpkeep = 'dataDir' in location ? startUpkeep(db, location.dataDir, log) : undefined;
  return {
    db,
    pool,
    embedded,
    limitWaits(seconds) {
      pool.options.connectionTimeoutMillis = 1000 * (embedded ? seconds : Math.min(seconds, CONNECT_SECONDS));
      // Nothing can interrupt a statement of the embedded database, so only those who wait behind it give up.
      if (!embedded) pool.on('acquire', (client) => cutWhenSilent(client, seconds));
    },
    async close() {
      await stopUpkeep?.();
      await close();
    },
  };
}
