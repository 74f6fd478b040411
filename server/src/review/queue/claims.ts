import { sql } from 'kysely';
import type { Actor } from '../../access/audit.ts';
import { excluded } from '../../db/bulk.ts';
import type { Database } from '../../db/tables.ts';
import { inSeconds, unexpired } from '../../db/times.ts';
import { AppError } from '../../lib/errors.ts';
import { noSuchTrace } from '../../traces/queries.ts';
import type { Claim, NextClaimQuery } from '../schemas.ts';
import { catchUp } from './backlog.ts';
import { firstOfGroups, isQueued, type Item, readItems, withQueue } from './items.ts';

interface Held {
  traceId: string;
  holder: string;
  groupId: string | null;
}

/** About one for each reviewer at work. A claim holds its trace's whole group. */
export function readClaims(db: Database, projectId: number): Promise<Held[]> {
  const groupId = sql<string | null>`(
    select group_id from review_items where project_id = ${projectId} and trace_id = review_claims.trace_id
  )`;
  return db
    .selectFrom('reviewClaims')
    .select(['traceId', 'holder', groupId.as('groupId')])
    .where('projectId', '=', projectId)
    .where(unexpired)
    .execute();
}

/** Refuses a trace that is unknown, or that someone else holds. Returns its item, if it has one. Needs the queue's lock. */
export async function requireFree(tx: Database, { project, actor }: Actor, traceId: string): Promise<Item | undefined> {
  await tx
    .selectFrom('traces')
    .select('traceId')
    .where((eb) => eb.and({ projectId: project.id, traceId }))
    .where('spanCount', '>', 0)
    .executeTakeFirstOrThrow(() => noSuchTrace(traceId));
  const [item] = await readItems(tx, project.id, [traceId]);
  const claims = await readClaims(tx, project.id);
  // A claim on the trace itself decides, since two traces may have been claimed before they came into one group.
  const rival =
    claims.find((held) => held.traceId === traceId) ??
    claims.find(({ groupId, holder }) => groupId && groupId === item?.groupId && holder !== actor);
  if (!rival || rival.holder === actor) return item;
  const what = rival.traceId === traceId ? 'this trace' : 'a near-duplicate of this trace';
  throw new AppError(
    'conflict',
    `${rival.holder} is reviewing ${what}. Take another item, or wait until they leave it.`,
  );
}

async function hold(
  tx: Database,
  { project, actor }: Actor,
  traceId: string,
  seconds: number,
): Promise<Omit<Claim, 'closed'>> {
  await tx
    .deleteFrom('reviewClaims')
    .where('projectId', '=', project.id)
    .where(sql<boolean>`not ${unexpired}`)
    .execute();
  return tx
    .insertInto('reviewClaims')
    .values({ projectId: project.id, traceId, holder: actor, expiresAt: inSeconds(seconds) })
    .onConflict((conflict) => conflict.columns(['projectId', 'traceId']).doUpdateSet(excluded(['holder', 'expiresAt'])))
    .returning(['traceId', 'expiresAt'])
    .executeTakeFirstOrThrow();
}

/** Takes or renews the claim on any trace, queued or not. */
export function claim(db: Database, by: Actor, traceId: string, seconds: number): Promise<Claim> {
  return withQueue(db, by.project.id, async (tx) => {
    const item = await requireFree(tx, by, traceId);
    return { ...(await hold(tx, by, traceId, seconds)), closed: Boolean(item?.closure) };
  });
}

/** The first item that nobody holds, the caller included, so that clients which share a key get different ones too. */
export async function claimNext(db: Database, by: Actor, query: NextClaimQuery): Promise<Claim | null> {
  const { project } = by;
  await catchUp(db, project);
  return withQueue(db, project.id, async (tx) => {
    const held = (await readClaims(tx, project.id)).flatMap(({ groupId }) => groupId ?? []);
    const next = await tx
      .selectFrom('reviewItems')
      .select('traceId')
      .where(isQueued(project, query))
      .where(firstOfGroups(project, query))
      .where(sql<boolean>`group_id <> all(${held}::uuid[])`)
      .orderBy('rank')
      .orderBy('timestamp')
      .orderBy('traceId')
      .limit(1)
      .executeTakeFirst();
    return next ? { ...(await hold(tx, by, next.traceId, query.seconds)), closed: false } : null;
  });
}

/** Another's claim is left alone. */
export async function release(db: Database, { project, actor }: Actor, traceId: string): Promise<void> {
  await db
    .deleteFrom('reviewClaims')
    .where((eb) => eb.and({ projectId: project.id, traceId, holder: actor }))
    .execute();
}
