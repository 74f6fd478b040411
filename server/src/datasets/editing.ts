import type { Actor } from '../access/audit.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { Tags } from '../lib/schemas.ts';
import { archive } from './archive.ts';
import { saveCases } from './cases.ts';
import { findDevCases, getDevCase } from './dev-cases.ts';
import { type DatasetHead, isCurrent, lockDataset } from './queries.ts';
import type { CaseChanges, CaseEdit, CasesChanged, DevCase, EvalCase } from './schemas.ts';

const contentOf = ({ id, input, variables, tags, weight, split, expect }: DevCase): EvalCase => ({
  id,
  input,
  variables,
  tags,
  weight,
  split,
  expect,
});

function refuseArchived({ id, archivedAt }: DevCase): void {
  if (archivedAt) throw new AppError('conflict', `"${id}" is archived. Restore it first. Nothing was saved.`);
}

export async function refuseTakenIds(tx: Database, dataset: DatasetHead, cases: EvalCase[]): Promise<void> {
  const taken = await tx
    .selectFrom('cases')
    .select('caseId')
    .where(isCurrent(dataset.id))
    .where(
      isAnyOf(
        'caseId',
        cases.map(({ id }) => id),
      ),
    )
    .executeTakeFirst();
  if (taken)
    throw new AppError('conflict', `There is a case "${taken.caseId}" already. Use another id. Nothing was saved.`);
}

export async function editCase(
  tx: Database,
  by: Actor,
  name: string,
  id: string,
  { revision, ...fields }: CaseEdit,
): Promise<DevCase> {
  const dataset = await lockDataset(tx, by.project.id, name);
  const current = await getDevCase(tx, dataset.id, id);
  refuseArchived(current);
  if (current.revision !== revision) {
    throw new AppError(
      'conflict',
      `${current.author} changed "${id}" in revision ${current.revision}, and this edit is of revision ${revision}. Look at their version first. Nothing was saved.`,
    );
  }
  await saveCases(tx, by, dataset, [{ ...contentOf(current), ...fields }]);
  return getDevCase(tx, dataset.id, id);
}

function retagged({ id, tags }: DevCase, { addTags = [], removeTags = [] }: CaseChanges): string[] {
  const kept = tags.filter((tag) => !removeTags.includes(tag));
  const all = [...kept, ...new Set(addTags.filter((tag) => !kept.includes(tag)))];
  if (Tags.safeParse(all).success) return all;
  throw new AppError('invalid_input', `"${id}" would have too many tags. Nothing was saved.`);
}

/** Works on each case as it is now, so it undoes nobody's edit. */
export async function changeCases(tx: Database, by: Actor, name: string, changes: CaseChanges): Promise<CasesChanged> {
  const dataset = await lockDataset(tx, by.project.id, name);
  const cases = await findDevCases(tx, dataset.id, changes.ids);
  if (changes.archived) {
    const changed = await archive(tx, by, name, [isAnyOf('caseId', changes.ids), isAnyOf('split', ['dev'])]);
    return { revision: dataset.revision + Math.sign(changed), changed };
  }
  if (changes.archived === undefined) cases.forEach(refuseArchived);
  const versions = cases.map((item) => ({
    ...contentOf(item),
    tags: retagged(item, changes),
    weight: changes.weight ?? item.weight,
    // Filing a case is not reading it.
    readBy: item.readBy,
  }));
  const { revision, added, changed } = await saveCases(tx, by, dataset, versions);
  return { revision, changed: added + changed };
}

/** Makes no revision. The first reader stays. */
export async function markRead(db: Database, { actor }: Actor, datasetId: number, id: string): Promise<void> {
  const { revision } = await getDevCase(db, datasetId, id);
  await db
    .updateTable('cases')
    .set({ readBy: actor })
    .where((eb) => eb.and({ datasetId, caseId: id, fromRevision: revision }))
    .where('readBy', 'is', null)
    .execute();
}
