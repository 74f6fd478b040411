import type { Actor } from '../access/audit.ts';
import { bulkTable, isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { sha256 } from '../lib/hashes.ts';
import { canonicalJson, type Json } from '../lib/json.ts';
import { addRevision, type DatasetHead, isCurrent } from './queries.ts';
import type { CasesSaved, EvalCase, Split } from './schemas.ts';
import { hashInput, splitByHash } from './split.ts';

export interface NewCase extends EvalCase {
  sourceTraceId?: string | null;
  sourceUserDigests?: string[] | null;
  knownFailure?: Json;
}

type Row = Omit<NewCase, 'id'> & {
  datasetId: number;
  caseId: string;
  fromRevision: number;
  addedAt: string;
  split: Split;
  inputHash: string;
  contentHash: string;
};

const CASES = bulkTable<'cases', Row>('cases', {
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
});

function refuseRepeatedIds(cases: readonly NewCase[]): void {
  const positions = new Map<string, number>();
  for (const [position, { id }] of cases.entries()) {
    const first = positions.get(id);
    if (first !== undefined)
      throw new AppError('invalid_input', `[${position}].id: "${id}" is also the id of [${first}]. Nothing was saved.`);
    positions.set(id, position);
  }
}

/**
 * Adds cases, and makes new versions of the dev cases that have these ids, all in one revision.
 * Needs the dataset's lock. `splits` says where each case went.
 */
export async function saveCases(
  tx: Database,
  { project, actor }: Actor,
  dataset: DatasetHead,
  cases: readonly NewCase[],
): Promise<CasesSaved & { splits: Split[] }> {
  refuseRepeatedIds(cases);
  const hashed = cases.map((item) => ({ ...item, inputHash: hashInput(project, item.input) }));
  const current = tx.selectFrom('cases').where(isCurrent(dataset.id));
  const stored = await current
    .select(['caseId', 'addedAt', 'split', 'contentHash', 'sourceTraceId', 'sourceUserDigests', 'knownFailure'])
    .where(
      isAnyOf(
        'caseId',
        cases.map(({ id }) => id),
      ),
    )
    .execute();
  const duplicates = await current
    .select(['inputHash', 'split'])
    .where(
      isAnyOf(
        'inputHash',
        hashed.map(({ inputHash }) => inputHash),
      ),
    )
    .orderBy('split', 'desc')
    .execute();
  const storedById = new Map(stored.map((row) => [row.caseId, row]));
  // A duplicate joins its twin, also where someone chose the twin's split.
  const splitOfInput = new Map(
    [...hashed, ...duplicates].flatMap(({ inputHash, split }) => (split ? [[inputHash, split] as const] : [])),
  );

  const now = new Date().toISOString();
  const rows: Row[] = [];
  const splits = hashed.map(({ id, inputHash, ...item }, position) => {
    const earlier = storedById.get(id);
    const split = item.split ?? earlier?.split ?? splitOfInput.get(inputHash) ?? splitByHash(inputHash);
    const { input, variables = null, expect, tags, weight } = item;
    const contentHash = sha256(canonicalJson([input, variables, expect, tags, weight, split]));
    if (earlier?.contentHash === contentHash) return split;
    if (earlier?.split === 'held-out') {
      throw new AppError(
        'conflict',
        `[${position}].id: "${id}" is held out, and a sealed case cannot be changed. Use another id. Nothing was saved.`,
      );
    }
    if (earlier && split === 'held-out') {
      throw new AppError(
        'conflict',
        `[${position}].split: "${id}" is a dev case, so it has been seen and cannot be sealed. Nothing was saved.`,
      );
    }
    rows.push({
      addedAt: now,
      // A new version keeps the origin of the case.
      ...earlier,
      ...item,
      datasetId: dataset.id,
      caseId: id,
      fromRevision: dataset.revision + 1,
      split,
      inputHash,
      contentHash,
    });
    return split;
  });

  const changedIds = rows.map(({ caseId }) => caseId).filter((id) => storedById.has(id));
  const counts = {
    added: rows.length - changedIds.length,
    changed: changedIds.length,
    unchanged: cases.length - rows.length,
  };
  if (!rows.length) return { revision: dataset.revision, ...counts, splits };

  const revision = await addRevision(tx, actor, dataset);
  await tx
    .updateTable('cases')
    .set({ untilRevision: revision })
    .where(isCurrent(dataset.id))
    .where(isAnyOf('caseId', changedIds))
    .execute();
  await CASES.insert(tx, rows).execute();
  return { revision, ...counts, splits };
}
