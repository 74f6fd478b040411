import { type Insertable, sql } from 'kysely';
import type { Actor } from '../access/audit.ts';
import type { DatasetHead } from '../datasets/queries.ts';
import { countWhere } from '../db/aggregates.ts';
import type { Jobs } from '../db/jobs.ts';
import type { Database, Tables } from '../db/tables.ts';
import { AppError } from '../lib/errors.ts';
import { stringifyJson } from '../lib/json.ts';
import { getPromptVersion } from '../prompts/queries.ts';
import { casesOfRun } from './cases.ts';
import type { TargetSpec } from './schemas.ts';

export type RunKind = Tables['runs']['kind'];
export type RunPlan = Insertable<Tables['runs']>;

/** What starting a run needs. */
export interface Launcher {
  db: Database;
  jobs: Jobs;
  judgeModel: string | undefined;
}

export async function findPromptTarget(
  db: Database,
  projectId: number,
  prompt: string,
  version: string,
): Promise<TargetSpec> {
  await getPromptVersion(db, projectId, prompt, version);
  return { kind: 'prompt', prompt, version };
}

/** Fixes the dataset's revision and the judge now, so that the run means the same whenever a worker takes it. */
export async function planRun(
  tx: Database,
  { project, actor }: Actor,
  {
    kind,
    dataset,
    target,
    repeats,
    judgeModel,
  }: { kind: RunKind; dataset: DatasetHead; target: TargetSpec; repeats: number; judgeModel: string | undefined },
): Promise<RunPlan> {
  const scope = { kind, datasetId: dataset.id, datasetRevision: dataset.revision };
  const { cases, judged } = await casesOfRun(tx, scope)
    .select([sql<number>`count(*)`.as('cases'), countWhere(sql`expect->>'rubric' is not null`).as('judged')])
    .executeTakeFirstOrThrow();
  if (judged && !judgeModel) {
    throw new AppError(
      'conflict',
      'This dataset has cases with a rubric. Start the server with GOLDTRACE_JUDGE_MODEL set to the model that should grade them.',
    );
  }
  return {
    projectId: project.id,
    ...scope,
    target: stringifyJson(target),
    repeats,
    cases,
    judgeModel: judged ? judgeModel : null,
    startedBy: actor,
  };
}

export async function queueRun(tx: Database, jobs: Jobs, plan: RunPlan): Promise<string> {
  const { id } = await tx.insertInto('runs').values(plan).returning('id').executeTakeFirstOrThrow();
  await jobs.enqueue(tx, id);
  return id;
}
