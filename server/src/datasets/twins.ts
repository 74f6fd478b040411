import { type Actor, audit } from '../access/audit.ts';
import { isAnyOf } from '../db/bulk.ts';
import type { Database } from '../db/tables.ts';
import { isKnownTo } from './archive.ts';
import { type DatasetHead, isCurrent } from './queries.ts';
import type { Split } from './schemas.ts';

/** Where inputs stand already, by their hashes. */
export class Twins {
  readonly devHere = new Set<string>();
  /** Hashes of whole contents. */
  readonly sealedByOthers = new Set<string>();
  readonly #splits = new Map<string, Split>();

  /** An input that has been seen anywhere is of no use sealed. */
  follow(inputHash: string, split: Split): void {
    if (this.#splits.get(inputHash) !== 'dev') this.#splits.set(inputHash, split);
  }

  /** For a case of this dataset. */
  add(inputHash: string, split: Split | undefined): void {
    if (split) this.follow(inputHash, split);
    if (split === 'dev') this.devHere.add(inputHash);
  }

  splitOf(inputHash: string): Split | undefined {
    return this.#splits.get(inputHash);
  }
}

/** Looks through the whole project. If two datasets could send one input to different splits, the pair would confirm a guess. */
export async function findTwins(
  db: Database,
  { project, actor }: Actor,
  dataset: DatasetHead,
  inputHashes: string[],
): Promise<Twins> {
  const found = await db
    .selectFrom('cases')
    .select(['datasetId', 'inputHash', 'contentHash', 'split', 'setAsideFrom'])
    .select((eb) => eb.parens(isKnownTo(actor)).as('isKnown'))
    .where('datasetId', 'in', db.selectFrom('datasets').select('id').where('projectId', '=', project.id))
    .where('untilRevision', 'is', null)
    .where(isAnyOf('inputHash', inputHashes))
    .execute();
  const twins = new Twins();
  for (const { datasetId, inputHash, contentHash, split, setAsideFrom, isKnown } of found) {
    twins.follow(inputHash, split);
    if (datasetId !== dataset.id) continue;
    if (split === 'dev') twins.devHere.add(inputHash);
    else if (!isKnown && setAsideFrom === null) twins.sealedByOthers.add(contentHash);
  }
  return twins;
}

/**
 * A sealed case whose input has come into the dev split no longer measures anything unseen, so release checks
 * leave it out from this revision on. Only admins are told, since anyone else could test guesses with it.
 */
export async function setAsideExposed(
  tx: Database,
  by: Actor,
  dataset: DatasetHead,
  revision: number,
  devCases: readonly { inputHash: string }[],
): Promise<void> {
  const exposed = await tx
    .updateTable('cases')
    .set({ setAsideFrom: revision })
    .where(isCurrent(dataset.id))
    .where('split', '=', 'held-out')
    .where('setAsideFrom', 'is', null)
    .where(
      isAnyOf(
        'inputHash',
        devCases.map(({ inputHash }) => inputHash),
      ),
    )
    .returning('caseId')
    .execute();
  if (!exposed.length) return;
  const { name } = await tx
    .selectFrom('datasets')
    .select('name')
    .where('id', '=', dataset.id)
    .executeTakeFirstOrThrow();
  await audit(tx, by, 'sealed-cases.set-aside', { dataset: name, cases: exposed.length });
}
