import type { Insertable } from 'kysely';
import type { Actor } from '../access/audit.ts';
import type { Database, Tables } from '../db/tables.ts';
import { stringifyJson } from '../lib/json.ts';
import { pricerOf } from '../runs/estimate.ts';
import { RunOptions, type Started } from '../runs/schemas.ts';
import { findLimit, type Launcher, queueRun, refuseUnaffordable } from '../runs/start.ts';
import type { JudgeVersion } from './schemas.ts';

/** It only sets money aside for the first calls. */
const GUESSED_TOKENS = [1500, 120] as const;

type Work = Pick<Insertable<Tables['runs']>, 'kind' | 'cases' | 'targetKey'> & Partial<Insertable<Tables['runs']>>;

/** Queues a run in which each draw is one call of one judge. */
export async function queueJudging(
  tx: Database,
  { jobs, connections }: Launcher,
  by: Actor,
  judge: JudgeVersion,
  options: Partial<RunOptions>,
  work: Work,
): Promise<Started> {
  const estimatedDrawUsd = await pricerOf(tx, connections, by.project)(judge, ...GUESSED_TOKENS);
  refuseUnaffordable(
    { limit: await findLimit(tx, by, work.kind), unpricedModels: estimatedDrawUsd === null ? [judge.model] : [] },
    options,
  );
  return queueRun(tx, jobs, {
    ...{ ...work, projectId: by.project.id, repeats: 1, trigger: 'manual', startedBy: by.actor, estimatedDrawUsd },
    missingVariables: '[]',
    judgeModel: judge.model,
    judgeVersions: stringifyJson({ [judge.name]: judge.version }),
    options: stringifyJson(RunOptions.parse(options)),
  });
}
