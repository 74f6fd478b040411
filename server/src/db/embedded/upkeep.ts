import { sql } from 'kysely';
import type { Logger } from 'pino';
import { repeat } from '../../lib/repeat.ts';
import { watchWrites } from '../activity.ts';
import type { Database } from '../tables.ts';
import { isBeingCopied } from './snapshot.ts';

const PAUSE_MS = 5000;
/** Bounds both the log on disk and the time that recovery takes. */
const CHECKPOINT_AFTER_BYTES = 128 * 2 ** 20;

async function tidy(db: Database, dataDir: string): Promise<void> {
  // The thresholds are autovacuum's.
  const stale = await sql<{ name: string; vacuum: boolean }>`
    select relid::regclass::text as name, n_dead_tup > 500 + n_live_tup / 5 as vacuum
    from pg_stat_user_tables
    where n_dead_tup > 500 + n_live_tup / 5 or n_mod_since_analyze > 500 + n_live_tup / 5
  `.execute(db);
  for (const { name, vacuum } of stale.rows) await sql.raw(`${vacuum ? 'vacuum ' : ''}analyze ${name}`).execute(db);

  const log = await sql`
    select from pg_control_checkpoint() where pg_current_wal_lsn() - redo_lsn > ${CHECKPOINT_AFTER_BYTES}
  `.execute(db);
  if (log.rows.length && !(await isBeingCopied(dataDir))) await sql`checkpoint`.execute(db);
}

/** PGlite has no background process, so nothing else vacuums, analyses or checkpoints it. */
export function startUpkeep(db: Database, dataDir: string, log: Logger): () => Promise<void> {
  const wasWritten = watchWrites(db);
  return repeat(
    PAUSE_MS,
    async () => (await wasWritten()) && tidy(db, dataDir),
    (err) => log.error({ err }, 'Database upkeep failed'),
  );
}
