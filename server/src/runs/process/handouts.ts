import { sql } from 'kysely';
import { bulkTable, isAnyOf } from '../../db/bulk.ts';
import type { Database, Tables } from '../../db/tables.ts';
import { inSeconds } from '../../db/times.ts';
import { stringifyJson } from '../../lib/json.ts';
import type { ClaimRequest, Handout, ProcessReply } from './schemas.ts';

const HANDOUTS = bulkTable<'handouts', Handout & { runId: string }>('handouts', {
  runId: 'uuid',
  id: 'text',
  side: 'text',
  input: 'json',
  variables: 'json',
  traceparent: 'text',
});

/** Only while the lease is held: a cancelled run, or an erased case, must not be offered again. */
export function offerHandouts(
  db: Database,
  run: Pick<Tables['runs'], 'leaseId'> & { id: string },
  handouts: Handout[],
): Promise<void> {
  return db.transaction().execute(async (tx) => {
    const { id, leaseId } = run;
    if (
      !(await tx
        .selectFrom('runs')
        .select('id')
        .where((eb) => eb.and({ id, leaseId }))
        .forShare()
        .executeTakeFirst())
    )
      return;
    await HANDOUTS.insert(
      tx,
      handouts.map((handout) => ({ ...handout, runId: id })),
    )
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
}

export async function withdrawHandouts(tx: Database, runId: string): Promise<void> {
  await tx.deleteFrom('handouts').where('runId', '=', runId).execute();
}

export interface Progress {
  id: string;
  traceparent: string;
  reply: ProcessReply | null;
  latencyMs: number | null;
}

/** Of these handouts, those that are answered or that a process holds. */
export function readProgress(db: Database, runId: string, ids: string[]): Promise<Progress[]> {
  return db
    .selectFrom('handouts')
    .select(['id', 'traceparent', 'reply', 'latencyMs'])
    .where('runId', '=', runId)
    .where(isAnyOf('id', ids))
    .where(sql<boolean>`(reply is not null or held_until > now())`)
    .execute();
}

export async function renewHandouts(
  db: Database,
  runId: string,
  { working, holdSeconds }: ClaimRequest,
): Promise<void> {
  if (!working.length) return;
  const free = db
    .selectFrom('handouts')
    .select('id')
    .where('runId', '=', runId)
    .where(isAnyOf('id', working))
    .forUpdate()
    .skipLocked();
  await db
    .updateTable('handouts')
    .set({ heldUntil: inSeconds(holdSeconds) })
    .where('runId', '=', runId)
    .where('id', 'in', free)
    .execute();
}

/** No two processes get the same input while one holds it. */
export async function claimHandouts(
  db: Database,
  runId: string,
  { max, side, holdSeconds }: ClaimRequest,
): Promise<Handout[]> {
  const { rows } = await sql<Handout>`
    with open as materialized (
      select id from handouts
      where run_id = ${runId} and reply is null and (held_until is null or held_until <= now()) and side = coalesce(${side}, side)
      order by position limit ${max} for update skip locked
    )
    update handouts set claimed_at = now(), held_until = ${inSeconds(holdSeconds)}
    where run_id = ${runId} and id = any(array(select id from open))
    returning id, side, input, variables, traceparent`.execute(db);
  return rows;
}

/** The first reply stands, so an answer cannot be improved afterwards. */
export async function storeReplies(db: Database, runId: string, replies: ProcessReply[]): Promise<void> {
  const byId = Object.fromEntries(replies.toReversed().map((reply) => [reply.id, reply]));
  await sql`
    update handouts set reply = given.value, latency_ms = extract(epoch from now() - claimed_at) * 1000
    from json_each(${stringifyJson(byId)}::json) as given
    where run_id = ${runId} and ${isAnyOf('id', Object.keys(byId))} and id = given.key and reply is null`.execute(db);
}
