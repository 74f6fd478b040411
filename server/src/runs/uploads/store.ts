import type { Principal } from '../../access/principal.ts';
import { saveCases } from '../../datasets/cases.ts';
import { lockDataset, putDataset } from '../../datasets/queries.ts';
import type { Database } from '../../db/tables.ts';
import { SuiteSettings } from '../../engine/schemas.ts';
import { slicesOf } from '../../lib/collections.ts';
import { AppError } from '../../lib/errors.ts';
import { sha256 } from '../../lib/hashes.ts';
import { canonicalJson, stringifyJson } from '../../lib/json.ts';
import { truncate } from '../../lib/text.ts';
import { holdOffErasure } from '../../privacy/tombstones.ts';
import { type DrawRow, DRAWS } from '../draws.ts';
import { RunOptions, type TargetSpec } from '../schemas.ts';
import { rateOf, scoreCases } from '../scores.ts';
import { casesToKeep } from './cases.ts';
import type { Upload, Uploaded } from './schemas.ts';

const DRAWS_AN_INSERT = 2000;

function targetOf({ variant, model, label, localId }: Upload): TargetSpec {
  const name = truncate(`${variant} × ${model}${label ? ` (${label})` : ''}`, 256);
  return { kind: 'process', name, commit: null, fingerprint: localId };
}

function rowOf(runId: string, model: string, draw: Upload['draws'][number]): DrawRow {
  const isCompleted = draw.outcome !== 'not_completed';
  return {
    ...draw,
    ...{ runId, model, side: 'candidate', stage: 'suite', split: 'dev' },
    reason: isCompleted ? null : 'target_failed',
    answerCostUsd: draw.costUsd,
    answerOutputTokens: draw.outputTokens,
    costUsd: draw.cached ? 0 : draw.costUsd,
    unpricedCalls: Number(isCompleted && draw.detail === null && !draw.cached && draw.costUsd === null),
    ...{ context: null, retrievedIds: null, judgeModel: null, timeToFirstTokenMs: null },
    ...{ answeredAt: null, traceId: null },
  };
}

/**
 * Stores it as a dev run that has ended. It adds no spending, has no series, and has a target key that no other run
 * has, so the cache never finds it. An upload of a run that was resumed since replaces the earlier one.
 */
export async function storeUpload(tx: Database, by: Principal, upload: Upload): Promise<Uploaded> {
  const projectId = by.project.id;
  const name = `${upload.suite} (uploaded)`;
  await holdOffErasure(tx, projectId);
  await putDataset(tx, by, name, SuiteSettings.parse({}));
  const dataset = await lockDataset(tx, projectId, name);

  const targetKey = sha256(canonicalJson(['upload', upload.localId, upload.variant, upload.model]));
  const earlier = await tx
    .selectFrom('runs')
    .select(['id', 'status', 'finishedAt', 'erasedCaseIds'])
    .where((eb) => eb.and({ datasetId: dataset.id, kind: 'dev', targetKey }))
    .executeTakeFirst();
  const reply = { projectId, dataset: name };
  if (
    earlier &&
    (earlier.status === 'complete' || Date.parse(earlier.finishedAt ?? '') >= Date.parse(upload.finishedAt))
  )
    return { ...reply, id: earlier.id, stored: false, erasedCases: 0 };

  const erased = new Set(earlier?.erasedCaseIds);
  const cases = (await casesToKeep(tx, projectId, upload)).filter(({ id }) => !erased.has(id));
  if (!cases.length)
    throw new AppError('conflict', 'None of these cases is in its dataset any more. Nothing was saved.');
  const { revision } = await saveCases(tx, by, dataset, cases);
  const kept = new Set(cases.map(({ id }) => id));
  const draws = upload.draws.filter(({ caseId }) => kept.has(caseId));
  const completed = draws.filter(({ outcome }) => outcome !== 'not_completed').length;

  const ending = {
    datasetRevision: revision,
    caseIds: cases.map(({ id }) => id),
    cases: kept.size,
    repeats: upload.repeats,
    status: upload.whole && completed === kept.size * upload.repeats ? 'complete' : 'incomplete',
    finishedAt: upload.finishedAt,
  } as const;
  const run = await tx
    .insertInto('runs')
    .values({
      ...{ id: earlier?.id, projectId, kind: 'dev', datasetId: dataset.id, targetKey, ...ending },
      target: stringifyJson(targetOf(upload)),
      options: stringifyJson(RunOptions.parse({})),
      judgeVersions: '{}',
      missingVariables: '[]',
      trigger: 'upload',
      startedBy: by.actor,
      createdAt: upload.startedAt,
    })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(ending))
    .returningAll()
    .executeTakeFirstOrThrow();

  await tx.deleteFrom('draws').where('runId', '=', run.id).execute();
  for (const slice of slicesOf(draws, DRAWS_AN_INSERT))
    await DRAWS.insert(
      tx,
      slice.map((draw) => rowOf(run.id, upload.model, draw)),
    ).execute();
  const rate = rateOf(await scoreCases(tx, run));
  await tx.updateTable('runs').set(rate).where('id', '=', run.id).execute();
  return { ...reply, id: run.id, stored: true, erasedCases: upload.cases.length - cases.length };
}
