import type { Actor } from '../access/audit.ts';
import type { Principal } from '../access/principal.ts';
import { bulkTable, isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { slicesOf } from '../lib/collections.ts';
import { AppError } from '../lib/errors.ts';
import { type CaseRow, type NewCase, type Plan, planCases } from './plan.ts';
import { addRevision, type DatasetHead, isCurrent } from './queries.ts';
import type { CasesSaved, Split } from './schemas.ts';
import { setAsideExposed } from './twins.ts';

const ROWS_AN_INSERT = 5000;

const CASES = bulkTable<'cases', CaseRow>('cases', {
  datasetId: 'integer',
  caseId: 'text',
  fromRevision: 'integer',
  addedAt: 'timestamptz',
  split: 'text',
  input: 'json',
  variables: 'json',
  expect: 'json',
  tags: 'text[]',
  weight: 'float8',
  inputHash: 'text',
  contentHash: 'text',
  sourceTraceId: 'text',
  sourceUserDigests: 'text[]',
  knownFailure: 'json',
  readBy: 'text',
  setAsideFrom: 'integer',
});

function refuseRepeatedIds(cases: readonly NewCase[]): void {
  const positions = new Map<string | undefined, number>();
  for (const [position, { id }] of cases.entries()) {
    const first = positions.get(id);
    if (first !== undefined)
      throw new AppError('invalid_input', `[${position}].id: "${id}" is also the id of [${first}]. Nothing was saved.`);
    positions.set(id, position);
  }
}

/** Needs the dataset's lock, held since the plan was made. */
export async function carryOut(
  tx: Database,
  by: Actor,
  dataset: DatasetHead,
  { rows, added, changed, unchanged }: Plan,
): Promise<CasesSaved> {
  if (!rows.length) return { revision: dataset.revision, added, changed, unchanged };
  const revision = await addRevision(tx, by.actor, dataset);
  if (changed) {
    await tx
      .updateTable('cases')
      .set({ untilRevision: revision })
      .where(isCurrent(dataset.id))
      .where(
        isAnyOf(
          'caseId',
          rows.map(({ caseId }) => caseId),
        ),
      )
      .execute();
  }
  for (const slice of slicesOf(rows, ROWS_AN_INSERT)) await CASES.insert(tx, slice).execute();
  await setAsideExposed(
    tx,
    by,
    dataset,
    revision,
    rows.filter(({ split }) => split === 'dev'),
  );
  return { revision, added, changed, unchanged };
}

/**
 * Adds cases, and makes new versions of the dev cases that have these ids, all in one revision.
 * Needs the dataset's lock. `splits` says where each case went.
 */
export async function saveCases(
  tx: Database,
  by: Actor & Pick<Principal, 'user'>,
  dataset: DatasetHead,
  cases: readonly (NewCase & { id: string })[],
): Promise<CasesSaved & { splits: Split[] }> {
  refuseRepeatedIds(cases);
  // A person has read what they write. A key may be passing on anything.
  const readBy = by.user ? by.actor : null;
  const plan = await planCases(
    tx,
    by,
    dataset,
    cases.map((item) => ({ readBy, ...item })),
  );
  const [refusal] = plan.refusals;
  if (refusal) {
    const place = cases.length > 1 ? `[${refusal.position}].` : '';
    throw new AppError('conflict', `${place}${refusal.field}: ${refusal.message} Nothing was saved.`);
  }
  return { ...(await carryOut(tx, by, dataset, plan)), splits: plan.splits };
}
