import { sql } from 'kysely';
import type { Project } from '../access/principal.ts';
import { isAnyOf } from '../db/bulk.ts';
import { readPage } from '../db/keyset.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import type { Page, PageQuery } from '../lib/paging.ts';
import { traceSummaries } from '../traces/filters.ts';
import type { ReviewItem, ReviewReason } from './schemas.ts';

/** A new complaint also reopens an item that was closed. */
export async function queueForReview(
  tx: Database,
  projectId: number,
  traceIds: string[],
  reason: ReviewReason,
): Promise<void> {
  if (!traceIds.length) return;
  await sql`
    insert into review_items (project_id, trace_id, reasons)
    select ${projectId}::integer, unnest(${traceIds}::text[]), array[${reason}]
    on conflict (project_id, trace_id) do update
    set closed_at = null, reasons = array_remove(review_items.reasons, ${reason}) || excluded.reasons`.execute(tx);
}

/** An item leaves the queue with its last reason. */
export async function withdrawFromReview(
  tx: Database,
  projectId: number,
  traceIds: string[],
  reason: ReviewReason,
): Promise<void> {
  if (!traceIds.length) return;
  const items = sql`project_id = ${projectId} and ${isAnyOf('traceId', traceIds)}`;
  await sql`update review_items set reasons = array_remove(reasons, ${reason}) where ${items}`.execute(tx);
  await sql`delete from review_items where ${items} and cardinality(reasons) = 0`.execute(tx);
}

/** Returns whether the trace has an item. */
export async function setReviewState(
  db: Database,
  projectId: number,
  traceId: string,
  state: 'open' | 'closed',
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('reviewItems')
    .set({ closedAt: state === 'open' ? null : sql`now()` })
    .where((eb) => eb.and({ projectId, traceId }))
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

export async function moveReviewItem(
  db: Database,
  projectId: number,
  traceId: string,
  state: 'open' | 'closed',
): Promise<void> {
  if (!(await setReviewState(db, projectId, traceId, state)))
    throw new AppError('not_found', `Trace "${traceId}" is not in the review queue.`);
}

/** An item whose trace has not arrived yet is left out, since there is nothing to review. */
function openItems(db: Database, project: Project) {
  return traceSummaries(db, project)
    .innerJoin('reviewItems', (join) =>
      join.onRef('reviewItems.projectId', '=', 'traces.projectId').onRef('reviewItems.traceId', '=', 'traces.traceId'),
    )
    .where('closedAt', 'is', null);
}

export function listReviewItems(db: Database, project: Project, query: PageQuery): Promise<Page<ReviewItem>> {
  return readPage(
    openItems(db, project).select(['reasons', 'queuedAt']),
    query,
    { queuedAt: 'time', 'reviewItems.traceId': 'text' },
    'asc',
  );
}

export function countReviewItems(db: Database, project: Project): Promise<{ open: number }> {
  return openItems(db, project)
    .clearSelect()
    .select(sql<number>`count(*)`.as('open'))
    .executeTakeFirstOrThrow();
}
