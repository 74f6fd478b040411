import { sql } from 'kysely';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { sha256 } from '../lib/hashes.ts';
import { toMicros } from '../lib/time.ts';
import { drawFamilyOf } from '../traces/draw-traces.ts';

export const ERASED = 'Not stored, because it belongs to a trace or a user that was erased';

/** Keeps our advisory locks apart from those of other programs in the database. */
const LOCK_CLASS = 0x676f6c64;

/** Names what was erased without holding its id. */
export function digestOf(kind: 'trace' | 'user' | 'session' | 'feedback', id: string): string {
  return sha256(`${kind} ${id}`).slice(0, 32);
}

/** The traces of one case's draws in one run share a tombstone, since some may not have begun yet. */
export const digestOfTrace = (traceId: string): string => digestOf('trace', drawFamilyOf(traceId) ?? traceId);

/**
 * Whoever writes a trace, or something made from one, calls this first. The write then either commits
 * before an erasure, which removes it, or begins after it, and sees its tombstones.
 */
export async function holdOffErasure(tx: Database, projectId: number): Promise<void> {
  await sql`select pg_advisory_xact_lock_shared(${LOCK_CLASS}::integer, ${projectId}::integer)`.execute(tx);
}

export async function holdOffWriters(tx: Database, projectId: number): Promise<void> {
  await sql`select pg_advisory_xact_lock(${LOCK_CLASS}::integer, ${projectId}::integer)`.execute(tx);
}

export interface Tombstones {
  has(digest: string): boolean;
  /** Whether it was erased at or after this time. A user who comes back later is traced again. */
  covers(digest: string, timestamp: string): boolean;
}

/** Holds off erasure, and finds which of these were erased. */
export async function findTombstones(tx: Database, projectId: number, digests: string[]): Promise<Tombstones> {
  await holdOffErasure(tx, projectId);
  const found = await tx
    .selectFrom('tombstones')
    .select(['digest', 'erasedAt'])
    .where('projectId', '=', projectId)
    .where(isAnyOf('digest', digests))
    .execute();
  const erasedAt = new Map(found.map((row) => [row.digest, toMicros(row.erasedAt)]));
  return {
    has: (digest) => erasedAt.has(digest),
    covers: (digest, timestamp) => erasedAt.has(digest) && toMicros(timestamp) <= (erasedAt.get(digest) ?? 0),
  };
}

export async function addTombstones(tx: Database, projectId: number, digests: string[]): Promise<void> {
  await sql`
    insert into tombstones (project_id, digest, erased_at)
    select ${projectId}::integer, unnest(${[...new Set(digests)]}::text[]), clock_timestamp()
    on conflict (project_id, digest) do update set erased_at = excluded.erased_at`.execute(tx);
}
