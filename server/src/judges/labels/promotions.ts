import { sql } from 'kysely';
import type { Actor } from '../../access/audit.ts';
import type { Database } from '../../db/tables.ts';
import { judgesOf, RUBRIC } from '../../engine/grading.ts';
import type { Question } from '../../engine/judge.ts';
import type { Expectations } from '../../engine/schemas.ts';
import type { TraceDetail } from '../../traces/schemas.ts';
import { userDigestsOf } from '../trace-material.ts';
import { getJudge } from '../versions.ts';
import { deleteItems, ensureItems, keyOf, type NewItem, saveLabels } from './items.ts';

export interface Promoted {
  trace: TraceDetail;
  datasetId: number;
  caseId: string;
  expect: Expectations;
  material: Omit<Question, 'criterion'>;
  isGood: boolean;
}

/**
 * A reviewer who promotes an answer has said whether it is good. A bad one is a label only where the case has one
 * judge and no plain check caught it: otherwise nobody said which criterion it fails. Only for a dev case.
 */
export async function labelPromotion(
  tx: Database,
  by: Actor,
  { trace, expect, material, isGood, ...origin }: Promoted,
  caughtPlainly: boolean,
): Promise<void> {
  const judges = judgesOf(expect);
  const isLabel = isGood || (judges.length === 1 && !caughtPlainly);
  for (const judge of judges) {
    // This also refuses a judge that does not exist.
    const criterion = judge === RUBRIC ? expect.rubric : (await getJudge(tx, by.project.id, judge)).criterion;
    if (!isLabel || !criterion) continue;
    const { traceId, model: answerModel } = trace;
    const key = keyOf('promotion', traceId, judge === RUBRIC ? criterion : null);
    const item: NewItem = {
      ...material,
      ...origin,
      judge,
      key,
      criterion,
      traceId,
      answerModel,
      userDigests: userDigestsOf(trace),
      selection: 'promotion',
    };
    const itemId = (await ensureItems(tx, by.project, [item])).get(key);
    if (itemId) await saveLabels(tx, [{ itemId, labeller: by.actor, passed: isGood, comment: null }]);
  }
}

export async function unlabelPromotion(
  tx: Database,
  projectId: number,
  datasetId: number,
  caseId: string,
): Promise<void> {
  await deleteItems(tx, projectId, sql`selection = 'promotion' and dataset_id = ${datasetId} and case_id = ${caseId}`);
}
