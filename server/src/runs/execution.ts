import type { LimitFunction } from 'p-limit';
import { getProject } from '../access/projects.ts';
import { readSuiteSettings } from '../datasets/queries.ts';
import type { GroupCommit } from '../db/group-commit.ts';
import type { Database } from '../db/tables.ts';
import { createChecker } from '../engine/checks.ts';
import type { GateCase } from '../engine/gate.ts';
import { chatJudge } from '../engine/judge.ts';
import { promptTarget } from '../engine/prompt-target.ts';
import type { Provider } from '../engine/provider.ts';
import { Runner } from '../engine/runner.ts';
import type { Case, Target } from '../engine/types.ts';
import { getPromptVersion } from '../prompts/queries.ts';
import { casesOfRun } from './cases.ts';
import { type LeasedDraw, readEarlierDraws } from './draws.ts';
import { type ClaimedRun, endRun } from './lease.ts';
import { scoreRun } from './report.ts';
import type { TargetSpec } from './schemas.ts';

/** What a worker lends to each of its runs. */
export interface Workbench {
  db: Database;
  provider: Provider;
  limit: LimitFunction;
  draws: GroupCommit<LeasedDraw>;
}

/** Carries a run to its end. After a takeover it is called again, and finds the draws that were saved. */
export type Executor = (bench: Workbench, run: ClaimedRun, signal: AbortSignal) => Promise<void>;

export type StoredCase = Case & GateCase & { tags: string[] };

export async function prepareRunner(
  { db, provider, limit, draws }: Workbench,
  run: ClaimedRun,
  signal: AbortSignal,
  baseline?: TargetSpec,
): Promise<{ runner: Runner<StoredCase>; cases: StoredCase[] }> {
  const settings = await readSuiteSettings(db, { id: run.datasetId, revision: run.datasetRevision });
  const targetOf = async ({ prompt, version }: TargetSpec): Promise<Target> =>
    promptTarget(provider, await getPromptVersion(db, run.projectId, prompt, version), settings.variables);
  const rows = await casesOfRun(db, run)
    .select(['caseId as id', 'input', 'variables', 'expect', 'weight', 'tags', 'split'])
    .orderBy('caseId')
    .execute();

  const runner = new Runner<StoredCase>({
    runId: run.id,
    targets: { candidate: await targetOf(run.target), baseline: baseline && (await targetOf(baseline)) },
    grader: { check: createChecker(settings), judge: run.judgeModel ? chatJudge(provider, run.judgeModel) : undefined },
    prices: (await getProject(db, run.projectId)).settings.prices,
    limit,
    signal,
    earlier: await readEarlierDraws(db, run.id),
    // The runner's lanes already bound what waits here, so draws weigh nothing against the limit.
    save: ({ heldOut }, key, draw) =>
      draws.write(
        run.projectId,
        [{ ...draw, ...key, runId: run.id, leaseId: run.leaseId, split: heldOut ? 'held-out' : 'dev' }],
        0,
      ),
  });
  return { runner, cases: rows.map(({ split, ...row }) => ({ ...row, heldOut: split === 'held-out' })) };
}

export const executeDevRun: Executor = async (bench, run, signal) => {
  const { runner, cases } = await prepareRunner(bench, run, signal);
  if (!cases.length) {
    await endRun(bench.db, run, { status: 'incomplete', error: 'The dataset has no dev case, so nothing was run.' });
    return;
  }
  const complete = await runner.take({ side: 'candidate', stage: 'suite', cases, count: run.repeats });
  const { passRate, passRateInterval } = await scoreRun(bench.db, run);
  await endRun(bench.db, run, { status: complete ? 'complete' : 'incomplete', passRate, passRateInterval });
};
