import { sql } from 'kysely';
import type { Database } from './tables.ts';

/**
 * Gives a function that says whether any process has written since its last call. It reads no table, so polling it
 * costs far less than looking for work.
 */
export function watchWrites(db: Database): () => Promise<boolean> {
  const query = sql<{ snapshot: string }>`select pg_current_snapshot()::text as snapshot`.compile(db);
  let last: string | undefined;
  return async () => {
    const before = last;
    last = (await db.executeQuery(query)).rows[0]?.snapshot;
    return last !== before;
  };
}
