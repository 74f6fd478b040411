import { type Insertable, sql, type Updateable } from 'kysely';
import type { Actor } from '../access/audit.ts';
import type { Connections } from '../connections/connections.ts';
import { type DatasetHead, readSuiteSettings } from '../datasets/queries.ts';
import { countWhere } from '../db/aggregates.ts';
import type { Jobs } from '../db/jobs.ts';
import type { Database, Tables } from '../db/tables.ts';
import type { Limit } from '../engine/allowance.ts';
import { sumKnown } from '../lib/collections.ts';
import { AppError } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import { casesOfRun, hasRubric } from './cases.ts';
import { estimateDraw, findMissingVariables } from './preflight.ts';
import type { RunKind } from './queries.ts';
import { type RunEstimate, RunOptions, type Started } from './schemas.ts';
import { dailyLimits, readSpending, tightest } from './spending.ts';
import type { ResolvedTarget } from './targets.ts';

/** What starting a run needs. */
export interface Launcher {
  db: Database;
  jobs: Jobs;
  connections: Connections;
  judge: { model: string | undefined; provider: string | undefined };
}

export interface RunRequest {
  kind: RunKind;
  dataset: DatasetHead;
  /** The run's own, and then a baseline that is called beside it. */
  targets: [ResolvedTarget, ...ResolvedTarget[]];
  repeats: number;
  options: Partial<RunOptions>;
  caseIds?: string[] | null;
}

export interface RunPlan {
  row: Insertable<Tables['runs']>;
  estimate: RunEstimate;
  /** The project's tightest limit for it. */
  limit: Limit | undefined;
  /** Models that it calls and that have no price. */
  unpricedModels: string[];
}

/** Fixes the dataset's revision and the judge now, so that the run means the same whenever a worker takes it. */
export async function planRun(
  tx: Database,
  { judge }: Launcher,
  { project, actor }: Actor,
  request: RunRequest,
): Promise<RunPlan> {
  const { kind, dataset, targets, repeats, caseIds = null } = request;
  const chosen = { kind, datasetId: dataset.id, datasetRevision: dataset.revision, caseIds };
  const { cases, judged } = await casesOfRun(tx, chosen)
    .select([sql<number>`count(*)`.as('cases'), countWhere(hasRubric).as('judged')])
    .executeTakeFirstOrThrow();
  if (judged && !judge.model) {
    throw new AppError(
      'conflict',
      'This dataset has cases with a rubric. Start the server with GOLDTRACE_JUDGE_MODEL set to the model that should grade them.',
    );
  }
  const scope = {
    ...chosen,
    judgeModel: (judged && judge.model) || null,
    judgeProvider: (judged && judge.provider) || null,
  };

  const { variables: defaults } = await readSuiteSettings(tx, dataset);
  const prompts = targets.flatMap(({ prompt }) => prompt ?? []);
  const missingVariables = await findMissingVariables(tx, scope, prompts, defaults);
  const { prices, budget } = project.settings;
  const each = [];
  for (const target of targets)
    each.push(await estimateDraw(tx, { ...scope, judgedShare: judged / (cases || 1) }, target, { defaults, prices }));
  const roundUsd = sumKnown(each.map(({ usd }) => usd));
  const unpriced = [...new Set(each.flatMap((one) => one.unpriced))];
  const limit = tightest(dailyLimits(budget, await readSpending(tx, project.id), { kind, startedBy: actor }));
  const costUsd = roundUsd && roundUsd * cases * repeats;

  return {
    row: {
      projectId: project.id,
      ...scope,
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
    },
    limit,
    unpricedModels: unpriced.filter((name) => name === scope.judgeModel || prompts.some(({ model }) => model === name)),
  };
}

/** A cap that cannot be kept must not look as if it were. */
export function refuseUnaffordable({ limit, unpricedModels }: RunPlan, { maxCostUsd }: Partial<RunOptions>): void {
  if (limit && limit.leftUsd <= 0) throw new AppError('conflict', limit.message);
  if (maxCostUsd && unpricedModels.length)
    throw new AppError(
      'invalid_input',
      `maxCostUsd: cannot be kept, since ${unpricedModels.join(' and ')} has no price. Add one in the project's settings.`,
    );
}

export async function queueRun(tx: Database, jobs: Jobs, row: RunPlan['row']): Promise<Started> {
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
