import { getProject } from '../access/projects.ts';
import type { Connections } from '../connections/connections.ts';
import { readSuiteSettings } from '../datasets/queries.ts';
import type { GroupCommit } from '../db/group-commit.ts';
import type { Jobs } from '../db/jobs.ts';
import type { Database } from '../db/tables.ts';
import { Allowance, type Limit } from '../engine/allowance.ts';
import { createChecker } from '../engine/checks.ts';
import { casesInPrompt } from '../engine/contamination.ts';
import type { GateCase } from '../engine/gate.ts';
import type { Grader } from '../engine/grading.ts';
import { promptTarget } from '../engine/prompt-target.ts';
import { Runner, type RunnerOptions, type Side, targetDrawer } from '../engine/runner.ts';
import type { Draw, Prompt } from '../engine/schemas.ts';
import type { Case, Target } from '../engine/types.ts';
import { loadJudges } from '../judges/asking.ts';
import { type JsonObject, textsIn } from '../lib/json.ts';
import { getPromptVersion } from '../prompts/queries.ts';
import type { Budget } from '../settings/schemas.ts';
import { newTraceparent } from '../traces/draw-traces.ts';
import { readCachedDraws } from './cache.ts';
import { type CaseFacts, casesOfRun } from './cases.ts';
import { type LeasedDraw, readAnswers, readEarlierDraws } from './draws.ts';
import type { ClaimedRun } from './lease.ts';
import { ProcessExchange } from './process/exchange.ts';
import type { Spending, TargetSpec } from './schemas.ts';
import { BudgetShare } from './share.ts';
import { dailyLimits, dollars, readSpending, tightest } from './spending.ts';
import { totalDraws } from './totals.ts';

/** The user's code sets its own pace, so enough is kept on offer for it. */
const APP_CONCURRENCY = 64;

/** What a worker lends to each of its runs. */
export interface Workbench {
  db: Database;
  jobs: Jobs;
  connections: Connections;
  concurrency: number;
  draws: GroupCommit<LeasedDraw, Spending>;
}

/** Carries a run to its end. After a takeover it is called again, and finds the draws that were saved. */
export type Executor = (bench: Workbench, run: ClaimedRun, signal: AbortSignal) => Promise<void>;

export type RunnableCase = Case & Pick<CaseFacts, 'split'>;
export type StoredCase = RunnableCase & GateCase & Pick<CaseFacts, 'tags' | 'addedAt'>;

export interface Prepared {
  runner: Runner<StoredCase>;
  cases: StoredCase[];
  /** The cases whose text stands in the candidate's prompt. */
  inPrompt(): StoredCase[];
}

/** The run's allowance, and the way to tell it of each saved draw. */
async function openPurse(db: Database, run: ClaimedRun, budget: Budget, signal: AbortSignal) {
  let today = await readSpending(db, run.projectId);
  let spentUsd = (await totalDraws(db, run.id)).costUsd ?? 0;
  const { maxCostUsd } = run.options;
  const message = `The cap of this run, ${dollars(maxCostUsd ?? 0)}, was reached. With a higher one it goes on from the draws that it has.`;
  function note(latest: Spending): void {
    // Commits may answer out of order.
    if (latest.day > today.day || (latest.day === today.day && latest.totalUsd > today.totalUsd)) today = latest;
  }
  const share = dailyLimits(budget, today, run).length
    ? new BudgetShare(db, run, budget, { spentUsd: () => spentUsd, note }, signal)
    : undefined;
  const limit = (): Limit | undefined =>
    tightest([
      ...(maxCostUsd ? [{ leftUsd: maxCostUsd - spentUsd, message }] : []),
      ...dailyLimits(budget, today, run),
    ]);
  const allowance = new Allowance(run.estimatedDrawUsd ?? 0, limit, { share });
  function count(costUsd: number | null, latest: Spending): void {
    spentUsd += costUsd ?? 0;
    note(latest);
  }
  return { allowance, count };
}

type RunnerParts<Item> = Pick<RunnerOptions<Item>, 'earlier' | 'traceparentOf'> & {
  targets: Partial<Record<Side, Target>>;
  grader: Grader;
  /** Gives what is stored of a draw. */
  keep?(item: Item, draw: Draw): Promise<Draw>;
};

/** A runner that keeps to the run's limits and saves its draws. */
export async function createRunner<Item extends RunnableCase>(
  { db, concurrency, draws }: Workbench,
  run: ClaimedRun,
  signal: AbortSignal,
  { keep, targets, grader, ...parts }: RunnerParts<Item>,
  callsApp = false,
): Promise<Runner<Item>> {
  const { id: runId, projectId, leaseId, options } = run;
  const { prices, budget } = (await getProject(db, projectId)).settings;
  const purse = await openPurse(db, run, budget, signal);
  return new Runner<Item>({
    ...{ ...parts, runId, prices, signal },
    drawer: targetDrawer(targets, grader),
    concurrency: options.concurrency ?? Math.max(concurrency, callsApp ? APP_CONCURRENCY : 1),
    drawsPerMinute: options.drawsPerMinute,
    allowance: purse.allowance,
    async save(item, key, taken) {
      const draw = keep ? await keep(item, taken) : taken;
      // The runner's lanes already bound what waits here, so draws weigh nothing against the limit.
      purse.count(
        draw.costUsd,
        await draws.write(projectId, [{ ...draw, ...key, runId, leaseId, split: item.split }], 0),
      );
    },
  });
}

export async function prepareRunner(
  bench: Workbench,
  run: ClaimedRun,
  signal: AbortSignal,
  baseline?: TargetSpec,
): Promise<Prepared> {
  const { db, connections } = bench;
  const { projectId, options, answersFrom } = run;
  const settings = await readSuiteSettings(db, { id: run.datasetId, revision: run.datasetRevision });
  const specs = { candidate: run.target, baseline };
  const exchange = new ProcessExchange(db, run, signal);
  const prompts: Partial<Record<Side, Prompt>> = {};
  for (const side of ['candidate', 'baseline'] as const) {
    const spec = specs[side];
    if (spec?.kind === 'draft') prompts[side] = spec.draft;
    if (spec?.kind === 'prompt') prompts[side] = await getPromptVersion(db, projectId, spec.prompt, spec.version);
  }

  async function targetOf(side: Side): Promise<Target | undefined> {
    const spec = specs[side];
    const prompt = prompts[side];
    if (prompt) {
      return promptTarget(
        await connections.provider(projectId, prompt.provider),
        prompt,
        settings.variables,
        options.stream,
      );
    }
    const app =
      spec?.kind === 'endpoint' ? await connections.endpoint(projectId, spec.endpoint) : spec && exchange.target(side);
    const withDefaults = (own: JsonObject | null): JsonObject | null =>
      settings.variables ? { ...settings.variables, ...own } : own;
    return app && (({ input, variables }, attempt) => app({ input, variables: withDefaults(variables) }, attempt));
  }

  const rows = await casesOfRun(db, run)
    .select(['caseId as id', 'input', 'variables', 'expect', 'weight', 'tags', 'split', 'addedAt'])
    .orderBy('caseId')
    .execute();
  const cases = rows.map((row) => ({ ...row, heldOut: row.split === 'held-out' }));
  const callsApp = !answersFrom && (!prompts.candidate || (baseline !== undefined && !prompts.baseline));
  const given = answersFrom ? await readAnswers(db, answersFrom) : options.cache ? await readCachedDraws(db, run) : [];

  const parts: RunnerParts<StoredCase> = {
    targets: answersFrom ? {} : { candidate: await targetOf('candidate'), baseline: await targetOf('baseline') },
    grader: { check: createChecker(settings), judges: await loadJudges(bench, projectId, run.judgeVersions) },
    earlier: [...given, ...(await readEarlierDraws(db, run.id))],
    traceparentOf: ({ split, id }, side) => (prompts[side] ? undefined : newTraceparent(split, run.id, id)),
  };
  const runner = await createRunner(bench, run, signal, parts, callsApp);
  const wording = prompts.candidate
    ? [...prompts.candidate.messages.map(({ content }) => content), ...textsIn(settings.variables)]
    : [];
  return { runner, cases, inPrompt: () => casesInPrompt(wording, cases) };
}
