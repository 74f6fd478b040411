import { type RawBuilder, sql } from 'kysely';
import type { Principal } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';

const MAX_WATCHES = 500;

const ownerOf = ({ project, user, actor }: Principal) => ({ projectId: project.id, watcher: user?.id ?? actor });

const watchesOf = (db: Database, principal: Principal) =>
  db
    .selectFrom('watches')
    .select('subject')
    .where((eb) => eb.and(ownerOf(principal)));

/** A condition on `alerts`. */
export function isWatched(db: Database, principal: Principal): RawBuilder<boolean> {
  return sql`(subjects && array${watchesOf(db, principal)} collate "C")`;
}

export async function listWatches(db: Database, principal: Principal): Promise<string[]> {
  return (await watchesOf(db, principal).orderBy('subject').execute()).map(({ subject }) => subject);
}

export async function watch(db: Database, principal: Principal, subject: string): Promise<void> {
  const watching = await listWatches(db, principal);
  if (watching.length >= MAX_WATCHES && !watching.includes(subject))
    throw new AppError('conflict', `You already watch ${MAX_WATCHES} things. Stop watching one first.`);
  await db
    .insertInto('watches')
    .values({ ...ownerOf(principal), subject })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function unwatch(db: Database, principal: Principal, subject: string): Promise<void> {
  await db
    .deleteFrom('watches')
    .where((eb) => eb.and({ ...ownerOf(principal), subject }))
    .execute();
}
