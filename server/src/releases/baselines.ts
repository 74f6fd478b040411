import { sql } from 'kysely';
import type { z } from 'zod';
import { type Actor, audit } from '../access/audit.ts';
import { lockDataset } from '../datasets/queries.ts';
import { countWhere } from '../db/aggregates.ts';
import type { Database } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { canonicalJson, stringifyJson } from '../lib/json.ts';
import { type CaseFacts, readCaseFacts, type RunScope } from '../runs/cases.ts';
import { whyNotComparable } from '../runs/comparison/pairs.ts';
import type { UncomparedCase } from '../runs/comparison/schemas.ts';
import { type Executor, prepareRunner } from '../runs/execution.ts';
import { endRun } from '../runs/lease.ts';
import { runsOf, type StoredRun } from '../runs/queries.ts';
import type { TargetSpec } from '../runs/schemas.ts';
import {
  asStored,
  type Launcher,
  planRun,
  queueRun,
  refuseUnaffordable,
  resumeRun,
  type RunPlan,
} from '../runs/start.ts';
import { describeTarget } from '../runs/describe-target.ts';
import { identityOf, type ResolvedTarget } from '../runs/targets.ts';
import type { NewBaseline, ReleaseCheckStarted } from './schemas.ts';

/** Without a commit, two different releases would count as the same one. */
export function requireIdentity(field: string, spec: TargetSpec): void {
  if (spec.kind === 'draft')
    throw new AppError('invalid_input', `${field}: a draft cannot be released. Save it as a version first.`);
  if (spec.kind !== 'prompt' && !spec.commit)
    throw new AppError(
      'invalid_input',
      `${field}.commit: is required, since it is what tells one release of your code from another.`,
    );
}

function recordingsOf(db: Database, projectId: number, datasetId: number, target: TargetSpec | undefined) {
  const identity = sql`case target->>'kind'
    when 'prompt' then jsonb_build_array('prompt', target->>'prompt', target->>'version')
    else jsonb_build_array('code', target->>'commit', target->>'fingerprint') end`;
  const recordings = runsOf(db, projectId, 'baseline')
    .where('datasetId', '=', datasetId)
    .orderBy('runs.createdAt', 'desc')
    .limit(1);
  return target
    ? recordings.where(sql<boolean>`${identity} = ${canonicalJson(identityOf(target))}::jsonb`)
    : recordings;
}

/** The latest complete recording of this target, or of any. */
export function findRecording(
  db: Database,
  projectId: number,
  datasetId: number,
  target: TargetSpec | undefined,
): Promise<StoredRun> {
  const whose = target ? ` of ${describeTarget(target)}` : '';
  return recordingsOf(db, projectId, datasetId, target)
    .where('status', '=', 'complete')
    .executeTakeFirstOrThrow(
      () =>
        new AppError(
          'not_found',
          `No baseline${whose} is recorded for this dataset. Record one with \`goldtrace record-baseline\`.`,
        ),
    );
}

type Request = z.output<typeof NewBaseline>;

/** `same` is the recording that would serve instead. */
export async function planRecording(
  tx: Database,
  launcher: Launcher,
  by: Actor,
  request: Request,
  target: ResolvedTarget,
): Promise<RunPlan & { same?: StoredRun }> {
  requireIdentity('target', target.spec);
  const dataset = await lockDataset(tx, by.project.id, request.dataset);
  const plan = await planRun(tx, launcher, by, {
    kind: 'baseline',
    dataset,
    targets: [target],
    repeats: request.repeats,
    options: request,
  });
  const earlier = await recordingsOf(tx, by.project.id, dataset.id, target.spec).executeTakeFirst();
  const isSame =
    earlier?.datasetRevision === dataset.revision &&
    stringifyJson(earlier.judgeVersions) === plan.row.judgeVersions &&
    earlier.repeats >= request.repeats;
  if (!isSame || request.refresh) return plan;
  return { ...plan, same: earlier, estimate: earlier.status === 'complete' ? asStored(plan.estimate) : plan.estimate };
}

/** Always a run of its own. A run that was picked because it scored well was lucky, and would block unchanged candidates. */
export async function startRecording(
  tx: Database,
  launcher: Launcher,
  by: Actor,
  request: Request,
  target: ResolvedTarget,
): Promise<ReleaseCheckStarted> {
  const plan = await planRecording(tx, launcher, by, request, target);
  const { row, estimate, same } = plan;
  if (same) {
    await resumeRun(tx, launcher.jobs, same.id, { target: row.target, options: row.options });
    return { id: same.id, reused: true, missingVariables: estimate.missingVariables };
  }
  refuseUnaffordable(plan, request);
  const started = await queueRun(tx, launcher.jobs, row);
  await audit(tx, by, 'baseline.recorded', {
    id: started.id,
    dataset: request.dataset,
    target: target.spec,
    refresh: request.refresh,
  });
  return { ...started, reused: false };
}

export const executeRecording: Executor = async (bench, run, signal) => {
  const { runner, cases } = await prepareRunner(bench, run, signal);
  const unfilled = run.missingVariables.map(({ name }) => `{{ ${name} }}`).join(', ');
  const error = unfilled
    ? `Some cases have no value for ${unfilled}, so nothing was run.`
    : cases.length
      ? null
      : 'The dataset has no case, so nothing was run.';
  const complete = !error && (await runner.take({ side: 'candidate', stage: 'suite', cases, count: run.repeats }));
  await endRun(bench.db, run, { status: complete ? 'complete' : 'incomplete', error });
};

/** Which of the dataset's cases the recording can speak for. */
export async function matchRecording(
  db: Database,
  recording: RunScope,
  check: RunScope,
): Promise<{ caseIds: string[]; notCompared: (UncomparedCase & { heldOut: boolean })[] }> {
  const [recorded, current] = [
    await readCaseFacts(db, recording),
    await readCaseFacts(db, { ...check, caseIds: null }),
  ];
  const whyOf = (item: CaseFacts) => whyNotComparable(recorded.get(item.id), item);
  const cases = [...current.values()];
  return {
    caseIds: cases.filter((item) => !whyOf(item)).map(({ id }) => id),
    notCompared: cases.flatMap((item) => {
      const why = whyOf(item);
      return why ? [{ caseId: item.id, why, heldOut: item.split === 'held-out' }] : [];
    }),
  };
}

export async function readRecordedPasses(db: Database, runId: string): Promise<Map<string, number>> {
  const cases = await db
    .selectFrom('draws')
    .select(['caseId', countWhere(sql`outcome = 'passed'`).as('passes')])
    .where('runId', '=', runId)
    .groupBy('caseId')
    .execute();
  return new Map(cases.map(({ caseId, passes }) => [caseId, passes]));
}
