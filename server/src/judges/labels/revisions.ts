import { sql } from 'kysely';
import type { Database } from '../../db/tables.ts';
import type { JudgeVersion } from '../schemas.ts';
import type { Cell } from '../trust.ts';

/** A verdict that is not reserved is shown once its output has a label, and among the disagreements to anyone. */
const isFirstRevision = sql`labels.revised_at is null and labels.passed is distinct from excluded.passed and exists (
  select from item_verdicts join label_items on label_items.id = item_verdicts.item_id
  where item_verdicts.item_id = labels.item_id and item_verdicts.passed is not null and not reserved
)`;

/** For the update of a stored label. It keeps what the labeller said before they could know the verdict. */
export const NOTE_REVISION = {
  revisedAt: sql<string | null>`case when ${isFirstRevision} then now() else labels.revised_at end`,
  blindPassed: sql<boolean | null>`case when ${isFirstRevision} then labels.passed else labels.blind_passed end`,
};

/** One that was changed back is not. */
export const isRevised = sql<boolean>`(revised_at is not null and labels.passed is distinct from blind_passed)`;

function labelsOf(db: Database, projectId: number, judge: string) {
  return db
    .selectFrom('labelItems')
    .innerJoin('labels', 'labels.itemId', 'labelItems.id')
    .where((eb) => eb.and({ projectId, judge }));
}

export async function countRevised(db: Database, projectId: number, judge: string): Promise<number> {
  const { count } = await labelsOf(db, projectId, judge)
    .select(sql<number>`count(*)`.as('count'))
    .where(isRevised)
    .executeTakeFirstOrThrow();
  return count;
}

/** The cells of this version's table, had no label been changed. */
export function readBlindCells(db: Database, projectId: number, { name, version }: JudgeVersion): Promise<Cell[]> {
  const blind = sql`case when revised_at is null then labels.passed else blind_passed end`;
  const outputs = labelsOf(db, projectId, name)
    .innerJoin('itemVerdicts', 'itemVerdicts.itemId', 'labelItems.id')
    .select([sql<number>`sum(2 * (${blind})::integer - 1)`.as('lead'), 'itemVerdicts.passed as judge'])
    .where('version', '=', version)
    .groupBy(['labelItems.id', 'itemVerdicts.passed']);
  return db
    .selectFrom(outputs.as('outputs'))
    .select([sql<boolean>`lead > 0`.as('human'), 'judge', sql<number>`count(*)`.as('outputs')])
    .where('lead', '!=', 0)
    .groupBy(['human', 'judge'])
    .execute();
}
