import { type Insertable, sql, type Updateable } from 'kysely';
import type { Actor } from '../access/audit.ts';
import type { Project } from '../access/principal.ts';
import type { Connections } from '../connections/connections.ts';
import { type DatasetHead, readSuiteSettings } from '../datasets/queries.ts';
import type { Jobs } from '../db/jobs.ts';
import type { Database, Tables } from '../db/tables.ts';
import type { Limit } from '../engine/allowance.ts';
import type { Prompt } from '../engine/schemas.ts';
import type { RubricSettings } from '../judges/versions.ts';
import { sumKnown } from '../lib/collections.ts';
import { AppError } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import { casesOfRun } from './cases.ts';
import { estimateDraw, pricerOf } from './estimate.ts';
import { findJudges, versionsOf } from './judging.ts';
import { findMissingVariables } from './missing-variables.ts';
import type { RunKind } from './queries.ts';
import { type RunEstimate, RunOptions, type Started } from './schemas.ts';
import { dailyLimits, readSpending, tightest } from './spending.ts';
import type { ResolvedTarget } from './targets.ts';

/** What starting a run needs. */
export interface Launcher {
  db: Database;
  jobs: Jobs;
  connections: Connections;
  judge: RubricSettings;
}

export interface RunRequest {
  kind: RunKind;
  dataset: DatasetHead;
  /** The run's own, and then a baseline that is called beside it. */
  targets: [ResolvedTarget, ...ResolvedTarget[]];
  repeats: number;
  options: Partial<RunOptions>;
  caseIds?: string[] | null;
  /** The run whose answers it grades. */
  answersFrom?: string;
}

export interface RunPlan {
  row: Insertable<Tables['runs']> & { target: string };
  estimate: RunEstimate;
  /** The project's tightest limit for it. */
  limit: Limit | undefined;
  /** Models that it calls and that have no price. */
  unpricedModels: string[];
}

export async function findLimit(tx: Database, { project, actor }: Actor, kind: RunKind): Promise<Limit | undefined> {
  return tightest(dailyLimits(project.settings.budget, await readSpending(tx, project.id), { kind, startedBy: actor }));
}

async function unpricedAmong(
  tx: Database,
  { connections }: Launcher,
  project: Project,
  called: readonly Pick<Prompt, 'provider' | 'model'>[],
): Promise<string[]> {
  const priceOf = pricerOf(tx, connections, project);
  const models = new Set<string>();
  for (const one of called) if ((await priceOf(one, 1, 1)) === null) models.add(one.model);
  return [...models];
}

/** Fixes the dataset's revision and the judges now, so that the run means the same whenever a worker takes it. */
export async function planRun(tx: Database, launcher: Launcher, by: Actor, request: RunRequest): Promise<RunPlan> {
  const { project, actor } = by;
  const { kind, dataset, targets, repeats, caseIds = null, answersFrom } = request;
  const chosen = { kind, datasetId: dataset.id, datasetRevision: dataset.revision, caseIds };
  const { cases } = await casesOfRun(tx, chosen)
    .select(sql<number>`count(*)`.as('cases'))
    .executeTakeFirstOrThrow();
  const judges = await findJudges(tx, by, launcher.judge, chosen);

  const { variables: defaults } = await readSuiteSettings(tx, dataset);
  const prompts = targets.flatMap(({ prompt }) => prompt ?? []);
  const missingVariables = await findMissingVariables(tx, chosen, prompts, defaults);
  const basis = {
    defaults,
    judges,
    cases,
    priceOf: pricerOf(tx, launcher.connections, project),
    onlyGrades: answersFrom !== undefined,
  };
  const each = [];
  for (const target of targets) each.push(await estimateDraw(tx, chosen, target, basis));
  const roundUsd = sumKnown(each.map(({ usd }) => usd));
  const unpriced = [...new Set(each.flatMap((one) => one.unpriced))];
  const limit = await findLimit(tx, by, kind);
  const costUsd = roundUsd && roundUsd * cases * repeats;

  return {
    row: {
      projectId: project.id,
      ...chosen,
      answersFrom,
      judgeModel: [...new Set(judges.map(({ judge }) => judge.model))].join(', ') || null,
      judgeVersions: stringifyJson(versionsOf(judges)),
      target: stringifyJson(targets[0].spec),
      targetKey: targets[0].key,
      repeats,
      cases,
      options: stringifyJson(RunOptions.parse(request.options)),
      missingVariables: stringifyJson(missingVariables),
      estimatedDrawUsd: roundUsd && roundUsd / targets.length,
      trigger: 'manual',
      startedBy: actor,
    },
    estimate: {
      cases,
      draws: cases * repeats * targets.length,
      costUsd,
      worstCostUsd: costUsd,
      unpriced,
      missingVariables,
      budgetLeftUsd: limit ? Math.max(0, limit.leftUsd) : null,
      stored: false,
    },
    limit,
    unpricedModels: await unpricedAmong(tx, launcher, project, [...prompts, ...judges.map(({ judge }) => judge)]),
  };
}

export const asStored = (estimate: RunEstimate): RunEstimate => ({
  ...estimate,
  draws: 0,
  costUsd: 0,
  worstCostUsd: 0,
  unpriced: [],
  stored: true,
});

/** A cap that cannot be kept must not look as if it were. */
export function refuseUnaffordable(
  { limit, unpricedModels }: Pick<RunPlan, 'limit' | 'unpricedModels'>,
  { maxCostUsd }: Partial<RunOptions>,
): void {
  if (limit && limit.leftUsd <= 0) throw new AppError('conflict', limit.message);
  if (maxCostUsd && unpricedModels.length)
    throw new AppError(
      'invalid_input',
      `maxCostUsd: cannot be kept, since ${unpricedModels.join(' and ')} has no price. Add one in the project's settings.`,
    );
}

export async function queueRun(tx: Database, jobs: Jobs, row: Insertable<Tables['runs']>): Promise<Started> {
  const started = await tx
    .insertInto('runs')
    .values(row)
    .returning(['id', 'missingVariables'])
    .executeTakeFirstOrThrow();
  await jobs.enqueue(tx, started.id);
  return started;
}

/** Has a run that ended without all its draws go on from those that it has. Returns whether it was such a run. */
export async function resumeRun(
  tx: Database,
  jobs: Jobs,
  id: string,
  change: Updateable<Tables['runs']>,
): Promise<boolean> {
  const resumed = await tx
    .updateTable('runs')
    .set({ ...change, status: 'queued', error: null, finishedAt: null, leaseUntil: sql`now()`, takeovers: 0 })
    .where('id', '=', id)
    .where('status', 'in', ['incomplete', 'failed', 'cancelled'])
    .returning('id')
    .executeTakeFirst();
  if (resumed) await jobs.enqueue(tx, id);
  return resumed !== undefined;
}
