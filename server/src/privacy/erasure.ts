import { sql } from 'kysely';
import { type Actor, audit } from '../access/audit.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { withRetries } from '../db/transactions.ts';
import { eraseFeedbackOfUser, eraseSessionFeedback } from '../feedback/erasure.ts';
import { redactorOf } from '../ingest/redaction/redactor.ts';
import { deleteItems } from '../judges/labels/items.ts';
import { eraseCases } from './cases.ts';
import { deleteTraces, TRACES_A_STEP } from './deletion.ts';
import type { Erased } from './schemas.ts';
import { addTombstones, digestOf, digestOfTrace, holdOffWriters } from './tombstones.ts';

function alone<Result>(db: Database, projectId: number, work: (tx: Database) => Promise<Result>): Promise<Result> {
  return withRetries(db, async (tx) => {
    await holdOffWriters(tx, projectId);
    return work(tx);
  });
}

/** Returns how many of them had been stored. */
async function erase(tx: Database, by: Actor, traceIds: string[]): Promise<number> {
  const projectId = by.project.id;
  await addTombstones(tx, projectId, traceIds.map(digestOfTrace));
  const deleted = await deleteTraces(tx, projectId, traceIds);
  await eraseSessionFeedback(
    tx,
    projectId,
    deleted.flatMap(({ sessionId }) => sessionId ?? []),
  );
  await eraseCases(tx, by, isAnyOf('sourceTraceId', traceIds));
  await deleteItems(tx, projectId, isAnyOf('traceId', traceIds));
  return deleted.filter(({ spanCount }) => spanCount > 0).length;
}

/** An id that is unknown is erased too, since its trace may be on the way. */
export function eraseTraces(db: Database, by: Actor, traceIds: string[]): Promise<Erased> {
  return alone(db, by.project.id, async (tx) => {
    const traces = await erase(tx, by, traceIds);
    await audit(tx, by, 'traces.erased', { traces });
    return { traces };
  });
}

/** Goes step by step, and can be asked for again after an interruption. */
export async function eraseUser(db: Database, by: Actor, userId: string): Promise<Erased> {
  const projectId = by.project.id;
  const ids = redactorOf(by.project).storedIds(userId);
  const digests = ids.map((id) => digestOf('user', id));
  await alone(db, projectId, async (tx) => {
    await addTombstones(tx, projectId, digests);
    await eraseFeedbackOfUser(tx, projectId, ids);
    await eraseCases(tx, by, sql`source_user_digests && ${digests}`);
    await deleteItems(tx, projectId, sql`user_digests && ${digests}`);
    // The digest lets an admin show later that this user was erased.
    await audit(tx, by, 'user.erased', { digests });
  });

  let traces = 0;
  for (let more = true; more;) {
    more = await alone(db, projectId, async (tx) => {
      const theirs = await tx
        .selectFrom('traces')
        .select('traceId')
        .where('projectId', '=', projectId)
        .where(sql<boolean>`(user_id = any(${ids}) and listed or other_user_ids && ${ids})`)
        .limit(TRACES_A_STEP)
        .execute();
      if (theirs.length)
        traces += await erase(
          tx,
          by,
          theirs.map(({ traceId }) => traceId),
        );
      return theirs.length === TRACES_A_STEP;
    });
  }
  return { traces };
}
