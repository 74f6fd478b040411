import { sql } from 'kysely';
import pg from 'pg';
import type { Database } from './tables.ts';

const ATTEMPTS = 5;

/**
 * A transaction that starts over when the database ends it to break a deadlock. Writers lock rows in one order, but
 * Citus also locks whole shards, which all projects share.
 */
export async function withRetries<Result>(db: Database, work: (tx: Database) => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await db.transaction().execute(work);
    } catch (error) {
      if (attempt === ATTEMPTS || !(error instanceof pg.DatabaseError && error.code === '40P01')) throw error;
    }
  }
}

/**
 * For taking work from a list that writers append to. On Citus the entry shows a moment before the writer's rows on
 * other nodes do, and the writer holds the lock on its transaction id until they all do.
 */
export const WRITER_HAS_FINISHED = sql<boolean>`xmin <> all(array(
  select transactionid from pg_locks
  where locktype = 'transactionid' and mode = 'ExclusiveLock' and pid is distinct from pg_backend_pid()
))`;

const spansNodes = new WeakMap<Database, boolean>();

async function hasOneSnapshot(db: Database): Promise<boolean> {
  if (!spansNodes.has(db)) {
    const { rows } = await sql`select from pg_extension where extname = 'citus'`.execute(db);
    spansNodes.set(db, rows.length > 0);
  }
  return !spansNodes.get(db);
}

/**
 * Reads from one snapshot, unless `db` is a transaction already. On Citus each node takes its own a little later, so
 * there it reads again, a few times at most, until `undisturbed` says that no write in between mattered.
 */
export async function atOneMoment<Result>(
  db: Database,
  read: (tx: Database) => Promise<Result>,
  undisturbed: () => Promise<boolean>,
): Promise<Result> {
  if (db.isTransaction) return read(db);
  for (let attempt = 1; ; attempt++) {
    const result = await db.transaction().setIsolationLevel('repeatable read').execute(read);
    if (attempt === ATTEMPTS || (await hasOneSnapshot(db)) || (await undisturbed())) return result;
  }
}
