import type { z } from 'zod';
import { type Actor, audit } from '../access/audit.ts';
import { lockDataset, readSuiteSettings } from '../datasets/queries.ts';
import type { Database } from '../db/tables.ts';
import { trustOfRun } from '../judges/trust.ts';
import { AppError } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import { findJudges, versionsOf } from '../runs/judging.ts';
import { getRun } from '../runs/queries.ts';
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
import { type ResolvedTarget, resolveTarget } from '../runs/targets.ts';
import { findRecording, matchRecording, requireIdentity } from './baselines.ts';
import { fallsShort } from './findings.ts';
import { fingerprintOf } from './fingerprint.ts';
import { decide } from './limits.ts';
import type { NewReleaseCheck, ReleaseCheckStarted } from './schemas.ts';

const MOST_CASE_CHECK_DRAWS = 400;

type Request = z.output<typeof NewReleaseCheck>;

interface Contenders {
  candidate: ResolvedTarget;
  /** Undefined for the latest recorded baseline. */
  baseline: ResolvedTarget | undefined;
}

export interface CheckPlan extends RunPlan {
  fingerprint: string;
  baseline: TargetSpec;
  baselineRunId: string | null;
  minKappa: number | null;
}

/** Call it outside a transaction. */
export async function resolveContenders(launcher: Launcher, projectId: number, request: Request): Promise<Contenders> {
  function resolve(field: 'candidate' | 'baseline', given: Request['candidate']): Promise<ResolvedTarget> {
    const { prompt, mode } = request;
    if (typeof given === 'string' && !prompt)
      throw new AppError('invalid_input', `prompt: is required, since ${field} names a version.`);
    const spec: TargetSpec =
      typeof given === 'string' ? { kind: 'prompt', prompt: prompt ?? '', version: given } : given;
    requireIdentity(field, spec);
    // A recorded baseline is not called, so its endpoint may be long gone.
    const isCalled = field === 'candidate' || mode === 'live';
    return resolveTarget(
      launcher,
      projectId,
      isCalled || spec.kind !== 'endpoint'
        ? spec
        : { kind: 'process', commit: spec.commit, fingerprint: spec.fingerprint },
    );
  }
  if (request.baseline === undefined && request.mode === 'live')
    throw new AppError('invalid_input', 'baseline: is required, unless mode is "stored".');
  return {
    candidate: await resolve('candidate', request.candidate),
    baseline: request.baseline === undefined ? undefined : await resolve('baseline', request.baseline),
  };
}

export async function planReleaseCheck(
  tx: Database,
  launcher: Launcher,
  by: Actor,
  request: Request,
  { candidate, baseline }: Contenders,
): Promise<CheckPlan> {
  const dataset = await lockDataset(tx, by.project.id, request.dataset);
  const recording =
    baseline && request.mode === 'live'
      ? undefined
      : await findRecording(tx, by.project.id, dataset.id, baseline?.spec);
  const all = { kind: 'release', datasetId: dataset.id, datasetRevision: dataset.revision, caseIds: null } as const;
  const scope = { ...all, judgeVersions: versionsOf(await findJudges(tx, by, launcher.judge, all)) };
  const { row, ...plan } = await planRun(tx, launcher, by, {
    kind: 'release',
    dataset,
    targets: baseline && !recording ? [candidate, baseline] : [candidate],
    repeats: request.repeats,
    options: request,
    caseIds: recording && (await matchRecording(tx, recording, scope)).caseIds,
  });

  const against = recording?.target ?? baseline?.spec ?? candidate.spec;
  const { costUsd, draws } = plan.estimate;
  const worstCostUsd =
    costUsd && request.rule === 'adaptive'
      ? 3 * costUsd + (costUsd / draws) * Math.min(MOST_CASE_CHECK_DRAWS, 4 * draws)
      : costUsd;
  const fingerprint = await fingerprintOf(tx, scope, [candidate.spec, against]);
  const decided = await tx
    .selectFrom('releaseChecks')
    .innerJoin('runs', 'runs.id', 'releaseChecks.runId')
    .select('runId')
    .where('fingerprint', '=', fingerprint)
    .where((eb) => eb('status', '=', 'complete').or('override', 'is not', null))
    .executeTakeFirst();
  return {
    ...plan,
    // Also those of the cases that a recording cannot speak for, so that the check can tell why.
    row: { ...row, judgeVersions: stringifyJson(scope.judgeVersions) },
    estimate: decided ? asStored(plan.estimate) : { ...plan.estimate, worstCostUsd },
    fingerprint,
    baseline: against,
    baselineRunId: recording?.id ?? null,
    minKappa: (await readSuiteSettings(tx, dataset)).minKappa,
  };
}

/** A pass counts only while its judges agree with people as well as the dataset now asks. The check keeps its draws. */
async function reopenIfUntrusted(tx: Database, id: string, { row, minKappa }: CheckPlan): Promise<void> {
  if (minKappa === null) return;
  const judges = await trustOfRun(tx, await getRun(tx, row.projectId, 'release', id));
  if (judges.some((judge) => fallsShort(judge, minKappa)))
    await tx
      .updateTable('runs')
      .set({ status: 'incomplete' })
      .where((eb) => eb.and({ id, status: 'complete' }))
      .execute();
}

/** One comparison has one check. Otherwise retrying until green would defeat the gate. */
export async function startReleaseCheck(
  tx: Database,
  { jobs }: Launcher,
  by: Actor,
  request: Request,
  plan: CheckPlan,
): Promise<ReleaseCheckStarted> {
  const { fingerprint, baselineRunId, row } = plan;
  const limits = stringifyJson(request.limits);
  const asked = { baseline: stringifyJson(plan.baseline), baselineRunId, rule: request.rule, limits };
  const earlier = await tx
    .selectFrom('releaseChecks')
    .select('runId')
    .where('fingerprint', '=', fingerprint)
    .executeTakeFirst();
  if (!earlier) {
    refuseUnaffordable(plan, request);
    const started = await queueRun(tx, jobs, row);
    await tx
      .insertInto('releaseChecks')
      .values({ runId: started.id, fingerprint, ...asked })
      .execute();
    // Each look at the held-out split wears it a little, so each is on record.
    const { dataset, mode, rule } = request;
    await audit(tx, by, 'release-check.started', {
      id: started.id,
      dataset,
      candidate: JSON.parse(row.target) as TargetSpec,
      baseline: plan.baseline,
      mode,
      rule,
    });
    return { ...started, reused: false };
  }

  // The run's lock comes first, as it does for the worker that ends it.
  const id = earlier.runId;
  await tx.selectFrom('runs').select('id').where('id', '=', id).forNoKeyUpdate().execute();
  const { verdict, findings, override } = await tx
    .selectFrom('releaseChecks')
    .select(['verdict', 'findings', 'override'])
    .where('runId', '=', id)
    .executeTakeFirstOrThrow();
  const update = tx.updateTable('releaseChecks').where('runId', '=', id);
  const { target, options, datasetRevision, caseIds, cases, missingVariables } = row;
  // A check without a verdict has revealed nothing, so it may go on in another way. A block stands, also under looser limits.
  if (!override && verdict !== 'block') {
    await reopenIfUntrusted(tx, id, plan);
    if (await resumeRun(tx, jobs, id, { target, options, datasetRevision, caseIds, cases, missingVariables }))
      await update.set({ ...asked, verdict: null, findings: null }).execute();
    else await update.set({ limits, verdict: findings && decide(findings, request.limits).verdict }).execute();
  }
  return { id, reused: true, missingVariables: plan.estimate.missingVariables };
}
