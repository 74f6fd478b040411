import { type Expression, type SqlBool, sql } from 'kysely';
import { type Actor, audit } from '../access/audit.ts';
import type { Principal } from '../access/principal.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { addRevision, isCurrent, lockDataset } from './queries.ts';
import type { Retirement } from './schemas.ts';

const savedAs = (column: string): Expression<unknown> =>
  sql`(select ${sql.ref(column)} from dataset_revisions where dataset_id = cases.dataset_id and revision = from_revision)`;

/** To anyone but its author, a sealed case does not exist. */
export const isKnownTo = (actor: string): Expression<SqlBool> =>
  sql`(split = 'dev' or ${savedAs('author')} = ${actor})`;

/** Ends the cases with this revision. Earlier revisions, and their runs, keep them. */
export async function archive(
  tx: Database,
  by: Actor,
  name: string,
  conditions: Expression<SqlBool>[],
): Promise<number> {
  const dataset = await lockDataset(tx, by.project.id, name);
  const archived = await tx
    .updateTable('cases')
    .set({ untilRevision: dataset.revision + 1 })
    .where(isCurrent(dataset.id))
    .where((eb) => eb.and(conditions))
    .returning('split')
    .execute();
  if (archived.length) await addRevision(tx, by.actor, dataset);
  const sealed = archived.filter(({ split }) => split === 'held-out').length;
  if (sealed) await audit(tx, by, 'sealed-cases.retired', { dataset: name, cases: sealed });
  return archived.length;
}

export async function archiveCase(tx: Database, by: Principal, name: string, caseId: string): Promise<void> {
  const allowed = by.permissions.includes('admin') ? [] : [isKnownTo(by.actor)];
  if (await archive(tx, by, name, [sql`case_id = ${caseId}`, ...allowed])) return;
  throw new AppError('not_found', `No dev case "${caseId}". Only its author or an admin can archive a held-out one.`);
}

/** The way out when a sealed case is wrong and nobody knows its id. */
export async function retireSealedCases(
  tx: Database,
  by: Actor,
  name: string,
  { tag, from, to }: Retirement,
): Promise<{ retired: number }> {
  const conditions: Expression<SqlBool>[] = [sql`split = 'held-out'`];
  if (tag) conditions.push(sql`${tag} = any(tags)`);
  if (from) conditions.push(sql`${savedAs('createdAt')} >= ${from}`);
  if (to) conditions.push(sql`${savedAs('createdAt')} < ${to}`);
  return { retired: await archive(tx, by, name, conditions) };
}
