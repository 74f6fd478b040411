import { randomBytes } from 'node:crypto';
import type { Actor } from '../../access/audit.ts';
import type { Principal } from '../../access/principal.ts';
import { archiveCase, isKnownTo } from '../../datasets/archive.ts';
import { saveCases } from '../../datasets/cases.ts';
import { isCurrent, lockDataset } from '../../datasets/queries.ts';
import type { Database } from '../../db/tables.ts';
import { withStandIns } from '../../ingest/redaction/stand-ins.ts';
import { labelPromotion, unlabelPromotion } from '../../judges/labels/promotions.ts';
import { AppError } from '../../lib/errors.ts';
import { canonicalJson } from '../../lib/json.ts';
import { closeItem, reopenItem } from '../queue/closing.ts';
import type { ClosingQuery, Promoted, Promotion, Undoing } from '../schemas.ts';
import { contentOf, readSource } from './draft.ts';
import { materialOfDraft, runTrial } from './trial.ts';

/** Someone else's sealed case is left out, since finding it would give its source away. */
const casesFrom = (tx: Database, by: Actor, datasetId: number, traceId: string) =>
  tx.selectFrom('cases').where(isCurrent(datasetId)).where('sourceTraceId', '=', traceId).where(isKnownTo(by.actor));

/** Needs the queue's lock. */
export async function promote(
  tx: Database,
  by: Actor,
  traceId: string,
  promotion: Promotion,
  closing: ClosingQuery,
): Promise<Promoted> {
  await closeItem(tx, by, traceId, closing);
  const source = await readSource(tx, by.project, traceId);
  const dataset = await lockDataset(tx, by.project.id, promotion.dataset);
  const content = contentOf(source, promotion);
  const { input, variables, expect, knownFailure } = content;
  if (input === null)
    throw new AppError(
      'invalid_input',
      'input: this trace holds nothing that the user supplied, so pass the input yourself.',
    );

  // A request that is sent twice makes one case.
  const siblings = await casesFrom(tx, by, dataset.id, traceId)
    .select(['caseId as id', 'split', 'input', 'variables', 'expect'])
    .execute();
  const wanted = canonicalJson({ input, variables, expect });
  const twin = siblings.find(
    ({ id: _id, split, ...saved }) => canonicalJson(saved) === wanted && split === (promotion.split ?? split),
  );

  // Random, so that the id of a sealed case does not lead to its trace.
  const id = twin?.id ?? `case-${randomBytes(5).toString('hex')}`;
  const filing = { tags: withStandIns(promotion.tags), weight: promotion.weight, split: promotion.split };
  const newCase = { id, input, variables, expect, knownFailure, sourceTraceId: traceId, ...filing };
  const [split = 'dev'] = twin ? [twin.split] : (await saveCases(tx, by, dataset, [newCase])).splits;
  if (split === 'held-out') return { id, split };

  const trial = await runTrial(tx, by.project, dataset, source, content, { exceptId: id });
  const origin = { trace: source.trace, datasetId: dataset.id, caseId: id };
  await labelPromotion(
    tx,
    by,
    { ...origin, expect, material: materialOfDraft(source, content), isGood: content.answer === 'good' },
    trial.caught,
  );
  return { id, split, ...trial };
}

/** Archives the case, and reopens what its promotion closed. Needs the queue's lock. */
export async function undoPromotion(
  tx: Database,
  by: Principal,
  traceId: string,
  { dataset: name, id }: Undoing,
): Promise<void> {
  await reopenItem(tx, by, traceId);
  const dataset = await lockDataset(tx, by.project.id, name);
  await casesFrom(tx, by, dataset.id, traceId)
    .select('caseId')
    .where('caseId', '=', id)
    .executeTakeFirstOrThrow(
      () => new AppError('not_found', `No case "${id}" of this trace. Only its author can undo a held-out promotion.`),
    );
  await archiveCase(tx, by, name, id);
  await unlabelPromotion(tx, by.project.id, dataset.id, id);
}
