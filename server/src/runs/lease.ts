import { randomUUID } from 'node:crypto';
import { type Selectable, sql, type Updateable, type UpdateObject } from 'kysely';
import type { Database, Tables } from '../db/tables.ts';
import { inSeconds } from '../db/times.ts';
import { withdrawHandouts } from './process/handouts.ts';

const LEASE_SECONDS = 15;
export const HEARTBEAT_MS = 2000;

export type ClaimedRun = Selectable<Tables['runs']>;
export type RunEnding = Pick<
  Updateable<Tables['runs']>,
  'status' | 'error' | 'passRate' | 'passRateInterval' | 'caseIdsInPrompt'
>;

// Every time here is the database's, so that workers' clocks need not agree.
const renewed = inSeconds(LEASE_SECONDS);
const now = sql<string>`now()`;
const unattended = sql<boolean>`status in ('queued', 'running') and lease_until <= now()`;

/** Undefined when the run has ended or another worker holds it. */
export function claimRun(db: Database, runId: string): Promise<ClaimedRun | undefined> {
  return db
    .updateTable('runs')
    .set({
      status: 'running',
      leaseId: randomUUID(),
      leaseUntil: renewed,
      heldUsd: 0,
      takeovers: sql`takeovers + (lease_id is not null)::integer`,
    })
    .where('id', '=', runId)
    .where(unattended)
    .returningAll()
    .executeTakeFirst();
}

async function updateIfHeld(
  db: Database,
  { id, leaseId }: ClaimedRun,
  change: UpdateObject<Tables, 'runs'>,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('runs')
    .set(change)
    .where((eb) => eb.and({ id, leaseId }))
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

/** Each of these four returns whether the lease was still held, and otherwise changes nothing. */
export function renewLease(db: Database, run: ClaimedRun): Promise<boolean> {
  return updateIfHeld(db, run, { leaseUntil: renewed });
}

export function holdMoney(db: Database, run: ClaimedRun, heldUsd: number): Promise<boolean> {
  return updateIfHeld(db, run, { heldUsd });
}

export function releaseLease(db: Database, run: ClaimedRun): Promise<boolean> {
  return updateIfHeld(db, run, { status: 'queued', leaseId: null, leaseUntil: now });
}

/** `conclude` writes what follows from the run, in the same commit. */
export function endRun(
  db: Database,
  run: ClaimedRun,
  ending: RunEnding,
  conclude?: (tx: Database) => Promise<unknown>,
): Promise<boolean> {
  return db.transaction().execute(async (tx) => {
    if (!(await updateIfHeld(tx, run, { ...ending, leaseId: null, finishedAt: now }))) return false;
    await withdrawHandouts(tx, run.id);
    await conclude?.(tx);
    return true;
  });
}

export async function findUnattendedRuns(db: Database): Promise<string[]> {
  const runs = await db.selectFrom('runs').select('id').where(unattended).orderBy('leaseUntil').limit(100).execute();
  return runs.map(({ id }) => id);
}

/** For a process that has the database to itself: whoever held a lease is gone. */
export async function expireAllLeases(db: Database): Promise<void> {
  await db.updateTable('runs').set({ leaseUntil: now }).where('status', '=', 'running').execute();
}
