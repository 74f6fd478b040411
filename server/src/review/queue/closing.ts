import { randomUUID } from 'node:crypto';
import { type Expression, sql, type SqlBool } from 'kysely';
import type { Actor } from '../../access/audit.ts';
import type { Database } from '../../db/tables.ts';
import type { ClosingQuery } from '../schemas.ts';
import { release, requireFree } from './claims.ts';
import { fileTraces } from './filing.ts';
import { electLeads, isQueued, type Lane } from './items.ts';

/** Returns how many items it changed. */
async function setClosure(
  tx: Database,
  projectId: number,
  which: Expression<SqlBool>,
  closure: string | null,
): Promise<number> {
  const { rows } = await sql<Lane & { items: number }>`
    with changed as (
      update review_items set closure = ${closure}, leads = false where project_id = ${projectId} and ${which}
      returning group_id, rank, prompt_version
    )
    select *, count(*) as items from changed group by group_id, rank, prompt_version`.execute(tx);
  await electLeads(tx, projectId, rows);
  return rows.reduce((sum, { items }) => sum + items, 0);
}

/** Dismissal and promotion both end here, and leave the same rows. Returns how many traces it closed. Needs the queue's lock. */
export async function closeItem(tx: Database, by: Actor, traceId: string, query: ClosingQuery): Promise<number> {
  // A request that is sent twice stays one act, which one reopening undoes.
  const closure = (await requireFree(tx, by, traceId))?.closure ?? randomUUID();
  const [item] = await fileTraces(tx, by.project, [traceId], closure);
  // Filing may only now have put it into a group.
  await requireFree(tx, by, traceId);
  await release(tx, by, traceId);
  if (query.group === 'false' || !item?.groupId) return 1;
  return (
    1 +
    (await setClosure(tx, by.project.id, sql`group_id = ${item.groupId} and ${isQueued(by.project, query)}`, closure))
  );
}

/** Also reopens what was closed together with it. Needs the queue's lock. */
export async function reopenItem(tx: Database, by: Actor, traceId: string): Promise<void> {
  const item = await requireFree(tx, by, traceId);
  if (!item?.closure) return;
  await fileTraces(tx, by.project, [traceId], null);
  await setClosure(tx, by.project.id, sql`closure = ${item.closure}`, null);
}
