import { sql } from 'kysely';
import { type Json, stringifyJson } from '../lib/json.ts';
import { excluded } from './bulk.ts';
import type { Database, Tables } from './tables.ts';
import { inMsFromNow, inSeconds } from './times.ts';

export type ChoreKind = Tables['chores']['kind'];

export interface NextStep {
  inMs: number;
  progress?: Json;
}

/** Does a bounded piece of the work in this transaction. Returns when to go on, or nothing once it is done. */
export type Chore = (tx: Database, projectId: number, progress: Json) => Promise<NextStep | undefined>;

/** Replaces what was planned for this chore. */
export async function scheduleChore(
  db: Database,
  projectId: number,
  kind: ChoreKind,
  { inMs, progress = null }: NextStep,
): Promise<void> {
  const dueAt = inMsFromNow(inMs);
  await db
    .insertInto('chores')
    .values({ projectId, kind, dueAt, progress: stringifyJson(progress) })
    .onConflict((conflict) => conflict.columns(['projectId', 'kind']).doUpdateSet(excluded(['dueAt', 'progress'])))
    .execute();
}

export function findChore(db: Database, projectId: number, kind: ChoreKind): Promise<{ progress: Json } | undefined> {
  return db
    .selectFrom('chores')
    .select('progress')
    .where((eb) => eb.and({ projectId, kind }))
    .executeTakeFirst();
}

const RETRY_MS = 60_000;

/** Takes one step of the chore that has been due longest. Returns whether there was one. */
export async function takeChoreStep(db: Database, chores: Record<ChoreKind, Chore>): Promise<boolean> {
  const due = sql<boolean>`due_at <= now()`;
  const next = await db
    .selectFrom('chores')
    .select(['projectId', 'kind'])
    .where(due)
    .orderBy('dueAt')
    .limit(1)
    .executeTakeFirst();
  if (!next) return false;
  const { projectId, kind } = next;
  const step = db.transaction().execute(async (tx) => {
    const held = await tx
      .selectFrom('chores')
      .select('progress')
      .where((eb) => eb.and(next))
      .where(due)
      .forUpdate()
      .skipLocked()
      .executeTakeFirst();
    if (!held) return false;
    const following = await chores[kind](tx, projectId, held.progress);
    if (following) await scheduleChore(tx, projectId, kind, following);
    else
      await tx
        .deleteFrom('chores')
        .where((eb) => eb.and(next))
        .execute();
    return true;
  });
  return step.catch(async (error: unknown) => {
    // One that keeps failing must not stand in the way of the others.
    const dueAt = inSeconds(RETRY_MS / 1000);
    await db
      .updateTable('chores')
      .set({ dueAt })
      .where((eb) => eb.and(next))
      .execute();
    throw error;
  });
}
