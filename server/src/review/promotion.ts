import { randomBytes } from 'node:crypto';

import type { Actor } from '../access/audit.ts';
import { isKnownTo } from '../datasets/archive.ts';
import { saveCases } from '../datasets/cases.ts';
import { findDataset, isCurrent, lockDataset, readSuiteSettings } from '../datasets/queries.ts';
import type { Database } from '../db/tables.ts';
import { createChecker } from '../engine/checks.ts';
import { withStandIns } from '../ingest/redaction/stand-ins.ts';
import { AppError } from '../lib/errors.ts';
import { asText, canonicalJson } from '../lib/json.ts';
import { answerOf, isConversation } from '../lib/messages.ts';
import { holdOffErasure } from '../privacy/tombstones.ts';
import { getTrace } from '../traces/queries.ts';
import { draftCase } from './draft.ts';
import { setReviewState } from './queue.ts';
import type { Promoted, Promotion, Trial, TrialRequest } from './schemas.ts';

export async function promote(
  tx: Database,
  by: Actor,
  traceId: string,
  { dataset: name, ...given }: Promotion,
): Promise<Promoted> {
  await holdOffErasure(tx, by.project.id);
  const draft = await draftCase(tx, by.project, traceId);
  const dataset = await lockDataset(tx, by.project.id, name);
  // A reviewer may have copied a placeholder from the trace.
  const { input = draft.input, variables = draft.variables, ...rest } = withStandIns(given);
  if (input === null)
    throw new AppError(
      'invalid_input',
      'input: this trace holds nothing that the user supplied, so pass the input yourself.',
    );
  await setReviewState(tx, by.project.id, traceId, 'closed');

  // A request that is sent twice makes one case. Someone else's sealed twin would give its source away.
  const siblings = await tx
    .selectFrom('cases')
    .select(['caseId as id', 'split', 'input', 'variables', 'expect'])
    .where(isCurrent(dataset.id))
    .where('sourceTraceId', '=', traceId)
    .where(isKnownTo(by.actor))
    .execute();
  const wanted = canonicalJson({ input, variables, expect: rest.expect });
  const twin = siblings.find(
    ({ id: _id, split, ...content }) => canonicalJson(content) === wanted && split === (rest.split ?? split),
  );
  if (twin) return twin;

  // Random, so that the id of a sealed case does not lead to its trace.
  const id = `case-${randomBytes(5).toString('hex')}`;
  const { splits } = await saveCases(tx, by, dataset, [
    { ...rest, id, input, variables, sourceTraceId: traceId, knownFailure: draft.knownFailure },
  ]);
  return { id, split: splits[0] ?? 'dev' };
}

/** A case that its own failure passes tests nothing, so a reviewer can try the expectations first. */
export async function tryExpectations(
  db: Database,
  projectId: number,
  traceId: string,
  { dataset, expect }: TrialRequest,
): Promise<Trial> {
  const [trace, settings] = await Promise.all([
    getTrace(db, projectId, traceId),
    findDataset(db, projectId, dataset).then((head) => readSuiteSettings(db, head)),
  ]);
  const answer = withStandIns(trace.output);
  const output = isConversation(answer) ? answer.map(answerOf).join('\n') : asText(answer ?? '');
  const { checks } = createChecker(settings)(
    { output, retrievedIds: trace.retrievedIds ?? undefined },
    withStandIns(expect),
  );
  return { caught: checks.some(({ passed }) => !passed), checks };
}
