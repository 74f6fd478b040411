import { sql } from 'kysely';
import type { Actor } from '../access/audit.ts';
import { addRevision, type DatasetHead, inRevision, isCurrent } from '../datasets/queries.ts';
import { contentHashOf } from '../datasets/content-hash.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';

/**
 * Moves held-out cases to dev, with any that have the same input, since those are then known too.
 * Needs the dataset's lock. Returns the ids of those that were still held out.
 */
export async function unsealCases(
  tx: Database,
  by: Actor,
  dataset: DatasetHead,
  { caseIds, revision }: { caseIds: string[]; revision: number },
): Promise<string[]> {
  const inputs = tx
    .selectFrom('cases')
    .select('inputHash')
    .where(inRevision(dataset.id, revision))
    .where(isAnyOf('caseId', caseIds));
  const ended = await tx
    .updateTable('cases')
    .set({ untilRevision: dataset.revision + 1 })
    .where(isCurrent(dataset.id))
    .where('split', '=', 'held-out')
    .where('inputHash', 'in', inputs)
    .returningAll()
    .execute();
  if (!ended.length) return [];
  const fromRevision = await addRevision(tx, by.actor, dataset);
  for (const row of ended) {
    const changes = {
      from_revision: fromRevision,
      until_revision: null,
      split: 'dev',
      content_hash: contentHashOf(row, 'dev'),
    };
    await sql`
      insert into cases select copy.* from cases, json_populate_record(cases, ${JSON.stringify(changes)}) as copy
      where cases.dataset_id = ${dataset.id} and cases.case_id = ${row.caseId} and cases.until_revision = ${fromRevision}`.execute(
      tx,
    );
  }
  return ended.map(({ caseId }) => caseId);
}
