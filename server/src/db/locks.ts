import { sql } from 'kysely';
import type { Database } from './tables.ts';

/** Waits for whoever holds this name, and holds it until the transaction ends. */
export async function lockName(tx: Database, name: string): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`.execute(tx);
}
