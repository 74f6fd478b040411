import { sql } from 'kysely';
import type { Actor } from '../../access/audit.ts';
import { lockName } from '../../db/locks.ts';
import type { Database } from '../../db/tables.ts';
import { materialOf } from '../../engine/grading.ts';
import { compareText } from '../../lib/collections.ts';
import { AppError } from '../../lib/errors.ts';
import { holdOffErasure } from '../../privacy/tombstones.ts';
import { casesOfRun } from '../../runs/cases.ts';
import { getRun, runsOf, type StoredRun } from '../../runs/queries.ts';
import { getTrace } from '../../traces/queries.ts';
import { checkLatestLabels } from '../drift.ts';
import type { JudgeVersion } from '../schemas.ts';
import { materialOfTrace, userDigestsOf } from '../trace-material.ts';
import { getJudge } from '../versions.ts';
import { ensureItems, keyOf, type NewItem, saveLabels, storeVerdict } from './items.ts';
import { ENOUGH_LABELS, readRunSample } from './run-sample.ts';
import type { GivenLabel, QueueRequest, Revealed, Unlabelled } from './schemas.ts';

const CLAIM_MINUTES = 5;
const RUNS_SEARCHED = 5;

type ItemId = string | undefined;
const heldByAnother = (actor: string) =>
  sql<boolean>`coalesce(claimed_by != ${actor} and claimed_until > now(), false)`;

/**
 * Verdicts are offered in proportion, so that the table of agreement describes the outputs at large.
 * Only a verdict with too few labels to correct a pass rate goes first.
 */
function inTurn<Entry extends { lot: string | number }>(strata: { labelled: number; unlabelled: Entry[] }[]): Entry[] {
  const isShort = strata.flatMap(({ labelled, unlabelled }) =>
    unlabelled.slice(0, Math.max(0, ENOUGH_LABELS - labelled)),
  );
  const byLot = (entries: Entry[]): Entry[] => entries.sort((a, b) => compareText(String(a.lot), String(b.lot)));
  // By lot, the rare verdict would all come last, and its place would give it away.
  const mixed = strata.flatMap(({ unlabelled }) => unlabelled.slice(0, 1)).filter((entry) => isShort.includes(entry));
  return [
    ...(Math.random() < 0.5 ? mixed : mixed.reverse()),
    ...byLot(isShort),
    ...byLot(strata.flatMap(({ unlabelled }) => unlabelled)),
  ];
}

async function add(
  tx: Database,
  { project }: Actor,
  item: NewItem,
  verdict: Parameters<typeof storeVerdict>[2],
): Promise<ItemId> {
  const id = (await ensureItems(tx, project, [item])).get(item.key);
  if (id) await storeVerdict(tx, id, verdict);
  return id;
}

async function fromRun(tx: Database, by: Actor, run: StoredRun, onlyJudge?: string): Promise<ItemId> {
  const { projectId, datasetId } = run;
  const held = await tx
    .selectFrom('labelItems')
    .select(['judge', 'key'])
    .where((eb) => eb.and({ projectId, datasetId }))
    .where(heldByAnother(by.actor))
    .execute();
  const next = inTurn((await readRunSample(tx, run)).strata)
    .flatMap(({ caseId, wanted }) => wanted.map((one) => ({ caseId, ...one })))
    .find(
      ({ judge, key }) => judge === (onlyJudge ?? judge) && !held.some((one) => one.key === key && one.judge === judge),
    );
  if (!next) return undefined;

  const { caseId, judge, key } = next;
  const testCase = await casesOfRun(tx, { ...run, caseIds: [caseId] })
    .select(['input', 'variables', 'expect'])
    .executeTakeFirstOrThrow();
  const draw = await tx
    .selectFrom('draws')
    .selectAll()
    .where((eb) => eb.and({ runId: run.id, caseId, repeat: 0 }))
    .executeTakeFirstOrThrow();
  const check = draw.checks.find((one) => one.judge?.name === judge);
  if (!check?.judge) return undefined;
  const { version, model, probability = null } = check.judge;
  const criterion = (await getJudge(tx, projectId, judge, version)).criterion ?? testCase.expect.rubric ?? '';
  const material = materialOf(testCase, { output: draw.output ?? '', context: draw.context });
  return add(
    tx,
    by,
    { ...material, judge, key, criterion, selection: 'random-from-run', datasetId, caseId, answerModel: draw.model },
    { version, model, probability, passed: check.passed, reasoning: check.detail ?? '' },
  );
}

async function fromRuns(tx: Database, by: Actor, { name }: JudgeVersion): Promise<ItemId> {
  const runs = await runsOf(tx, by.project.id, 'dev')
    .where(sql<boolean>`judge_versions->>${name} is not null and finished_at is not null`)
    .orderBy('runs.createdAt', 'desc')
    .limit(RUNS_SEARCHED)
    .execute();
  for (const run of runs) {
    const id = await fromRun(tx, by, run, name);
    if (id) return id;
  }
  return undefined;
}

async function fromProduction(tx: Database, by: Actor, { name: judge, criterion }: JudgeVersion): Promise<ItemId> {
  const projectId = by.project.id;
  const selection = 'random-from-production';
  const items = await tx
    .selectFrom('labelItems')
    .select([sql<string>`trace_id`.as('traceId'), 'labellers'])
    .where((eb) => eb.and({ projectId, judge, selection }))
    .where('traceId', 'is not', null)
    .where(sql<boolean>`(labellers > 0 or ${heldByAnother(by.actor)})`)
    .execute();
  const labelled = new Set(items.flatMap(({ traceId, labellers }) => (labellers ? [traceId] : [])));
  const strata = [];
  for (const passed of [true, false]) {
    const verdicts = tx
      .selectFrom('traceVerdicts')
      .selectAll()
      .where((eb) => eb.and({ projectId, judge, passed }))
      .orderBy('lot');
    const first = await verdicts.limit(ENOUGH_LABELS).execute();
    const unlabelled = await verdicts
      .where(sql<boolean>`trace_id <> all(${items.map(({ traceId }) => traceId)})`)
      .limit(1)
      .execute();
    strata.push({
      labelled: first.filter(({ traceId }) => labelled.has(traceId)).length,
      unlabelled: unlabelled.map((one) => ({ ...one, lot: one.lot.toFixed(18) })),
    });
  }
  const [next] = inTurn(strata);
  if (!next) return undefined;
  const { traceId } = next;
  const trace = await getTrace(tx, projectId, traceId);
  const origin = { traceId, userDigests: userDigestsOf(trace), answerModel: trace.model };
  return add(
    tx,
    by,
    {
      ...(await materialOfTrace(tx, projectId, trace)),
      ...origin,
      judge,
      key: keyOf(traceId),
      criterion: criterion ?? '',
      selection,
    },
    next,
  );
}

async function forSecondOpinion(
  tx: Database,
  { project, actor }: Actor,
  { name: judge }: JudgeVersion,
): Promise<ItemId> {
  const item = await tx
    .selectFrom('labelItems')
    .select('id')
    .where((eb) => eb.and({ projectId: project.id, judge, labellers: 1 }))
    .where(
      sql<boolean>`not ${heldByAnother(actor)} and not exists (select from labels where item_id = id and labeller = ${actor})`,
    )
    .orderBy('id')
    .limit(1)
    .executeTakeFirst();
  return item?.id;
}

/** Never from the held-out split, since only dev runs and production are searched. Two people are not given the same output. */
export async function offerNext(
  tx: Database,
  by: Actor,
  { judge: name = '', runId, source }: QueueRequest,
): Promise<Unlabelled | null> {
  const projectId = by.project.id;
  await holdOffErasure(tx, projectId);
  await lockName(tx, `label queue ${projectId}`);
  // Asking again gives up the output that one held.
  await tx
    .updateTable('labelItems')
    .set({ claimedBy: null })
    .where((eb) => eb.and({ projectId, claimedBy: by.actor }))
    .execute();

  let id: ItemId;
  if (runId) id = await fromRun(tx, by, await getRun(tx, projectId, 'dev', runId));
  else {
    const judge = await getJudge(tx, projectId, name);
    const both = Math.random() < 0.5 ? [fromRuns, fromProduction] : [fromProduction, fromRuns];
    const sources = { any: both, runs: [fromRuns], production: [fromProduction], 'second-opinion': [forSecondOpinion] }[
      source
    ];
    for (const draw of sources) id ??= await draw(tx, by, judge);
  }
  if (!id) return null;
  return tx
    .updateTable('labelItems')
    .set({ claimedBy: by.actor, claimedUntil: sql`now() + make_interval(mins => ${CLAIM_MINUTES})` })
    .where('id', '=', id)
    .returning(['id', 'judge', 'criterion', 'input', 'context', 'output'])
    .executeTakeFirstOrThrow();
}

/** Only now is the judge's verdict shown. */
export async function giveLabel(
  tx: Database,
  by: Actor,
  itemId: string,
  { label, comment }: GivenLabel,
): Promise<Revealed> {
  const projectId = by.project.id;
  await holdOffErasure(tx, projectId);
  const { judge, reserved } = await tx
    .selectFrom('labelItems')
    .select(['judge', 'reserved'])
    .where((eb) => eb.and({ projectId, id: itemId }))
    .executeTakeFirstOrThrow(
      () => new AppError('not_found', `No output to label has the id ${itemId}. It may have been erased.`),
    );
  await saveLabels(tx, [
    { itemId, labeller: by.actor, passed: label === 'skip' ? null : label === 'pass', comment: comment || null },
  ]);
  const verdict = await tx
    .selectFrom('itemVerdicts')
    .selectAll()
    .where('itemId', '=', itemId)
    .orderBy('version', 'desc')
    .executeTakeFirst();
  if (verdict) await checkLatestLabels(tx, projectId, await getJudge(tx, projectId, judge, verdict.version));
  return { reserved, verdict: reserved ? null : (verdict ?? null) };
}
