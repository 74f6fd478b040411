import type { Actor } from '../access/audit.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { mapInTurns } from '../lib/collections.ts';
import { keyedHash } from '../lib/hashes.ts';
import { canonicalJson, type Json } from '../lib/json.ts';
import { isKnownTo } from './archive.ts';
import { contentHashOf } from './content-hash.ts';
import type { DatasetHead } from './queries.ts';
import type { CasesSaved, EvalCase, Split } from './schemas.ts';
import { hashInput, splitByHash } from './split.ts';
import { findTwins, type Twins } from './twins.ts';

export interface NewCase extends Omit<EvalCase, 'id'> {
  /** Without one, the case is named after its content. */
  id?: string;
  sourceTraceId?: string | null;
  sourceUserDigests?: string[] | null;
  knownFailure?: Json;
  readBy?: string | null;
}

export type CaseRow = Omit<NewCase, 'id'> & {
  datasetId: number;
  caseId: string;
  fromRevision: number;
  addedAt: string;
  split: Split;
  inputHash: string;
  contentHash: string;
  setAsideFrom: number | null;
};

export interface Refusal {
  position: number;
  field: 'id' | 'split';
  message: string;
}

/** What a save would do. Its counts and refusals never depend on what someone else has sealed, except for an id that is taken. */
export interface Plan extends Omit<CasesSaved, 'revision'> {
  rows: CaseRow[];
  splits: Split[];
  refusals: Refusal[];
}

interface Hashed {
  item: NewCase;
  inputHash: string;
  /** Its id in each split. */
  ids: Record<Split, string>;
}

/** A sealed case's generated id differs by author. Else a clash of ids would confirm a guess at its content. */
function idsOf({ project, actor }: Actor, { id, input, variables = null, expect }: NewCase): Hashed['ids'] {
  if (id !== undefined) return { dev: id, 'held-out': id };
  const named = (text: string): string => `case-${keyedHash(project.secret, 'case id', text).slice(0, 14)}`;
  const dev = named(canonicalJson([input, variables, expect]));
  return { dev, 'held-out': named(dev + actor) };
}

/** The last version under each id, current or archived. */
async function findStored(db: Database, actor: string, dataset: DatasetHead, cases: Hashed[]) {
  const ids = new Set(cases.flatMap(({ ids }) => Object.values(ids)));
  const stored = await db
    .selectFrom('cases')
    .distinctOn('caseId')
    .select(['caseId', 'untilRevision', 'addedAt', 'split', 'inputHash', 'contentHash'])
    .select(['sourceTraceId', 'sourceUserDigests', 'knownFailure'])
    .select((eb) => eb.parens(isKnownTo(actor)).as('isKnown'))
    .where('datasetId', '=', dataset.id)
    .where(isAnyOf('caseId', [...ids]))
    .orderBy('caseId')
    .orderBy('fromRevision', 'desc')
    .execute();
  return new Map(stored.map((row) => [row.caseId, row]));
}

type Stored = NonNullable<ReturnType<Awaited<ReturnType<typeof findStored>>['get']>>;

function refusalOf(row: CaseRow, current: Stored | undefined, twins: Twins): Omit<Refusal, 'position'> | undefined {
  if (current?.split === 'held-out')
    return {
      field: 'id',
      message: `"${row.caseId}" is held out, and a sealed case cannot be changed. Use another id.`,
    };
  if (row.split === 'dev') return undefined;
  if (current)
    return { field: 'split', message: `"${row.caseId}" is a dev case, so it has been seen and cannot be sealed.` };
  return twins.devHere.has(row.inputHash)
    ? { field: 'split', message: 'A dev case has this input, so it has been seen and cannot be sealed.' }
    : undefined;
}

export async function planCases(
  db: Database,
  by: Actor,
  dataset: DatasetHead,
  cases: readonly NewCase[],
): Promise<Plan> {
  const hashed = await mapInTurns(cases, (item) => ({
    item,
    inputHash: hashInput(by.project, item.input),
    ids: idsOf(by, item),
  }));
  const stored = await findStored(db, by.actor, dataset, hashed);
  const twins = await findTwins(
    db,
    by,
    dataset,
    hashed.map(({ inputHash }) => inputHash),
  );

  const currentOf = ({ ids }: Hashed): Stored | undefined =>
    [stored.get(ids['held-out']), stored.get(ids.dev)].find((row) => row?.untilRevision === null);
  const archivedOf = ({ ids, inputHash }: Hashed): Stored | undefined =>
    [stored.get(ids.dev), stored.get(ids['held-out'])].find((row) => row?.isKnown && row.inputHash === inputHash);
  const settledSplit = (one: Hashed): Split | undefined =>
    one.item.split ?? currentOf(one)?.split ?? (archivedOf(one)?.split === 'dev' ? 'dev' : undefined);
  for (const one of hashed) twins.add(one.inputHash, settledSplit(one));

  const plan: Plan = { rows: [], splits: [], refusals: [], added: 0, changed: 0, unchanged: 0 };
  const now = new Date().toISOString();
  const fromRevision = dataset.revision + 1;
  await mapInTurns(hashed, (one, position) => {
    const { inputHash, ids } = one;
    const { id, ...item } = one.item;
    const current = currentOf(one);
    const split = settledSplit(one) ?? twins.splitOf(inputHash) ?? splitByHash(inputHash);
    const contentHash = contentHashOf(item, split);
    plan.splits.push(split);
    if (current?.isKnown && current.contentHash === contentHash) return void plan.unchanged++;

    // A new version keeps the origin of the case, so that erasure finds it.
    const { sourceTraceId, sourceUserDigests, knownFailure, addedAt = now } = current ?? archivedOf(one) ?? {};
    // A second person who imports a file without ids must not double its sealed cases, nor learn that they were there.
    const isCopy = id === undefined && twins.sealedByOthers.has(contentHash);
    const row: CaseRow = {
      sourceTraceId,
      sourceUserDigests,
      knownFailure,
      ...item,
      datasetId: dataset.id,
      caseId: current?.caseId ?? ids[split],
      fromRevision,
      addedAt,
      split,
      inputHash,
      contentHash,
      setAsideFrom: isCopy ? fromRevision : null,
    };
    const refusal = refusalOf(row, current, twins);
    if (refusal) return void plan.refusals.push({ position, ...refusal });
    plan[current ? 'changed' : 'added']++;
    plan.rows.push(row);
  });
  return plan;
}
