import { sumKnown } from '../lib/collections.ts';
import type { Checker } from './checks.ts';
import type { Judge } from './judge.ts';
import type { Draw } from './schemas.ts';
import { type Attempt, type Case, NotCompleted, type Target } from './types.ts';

export interface Grader {
  check: Checker;
  judge: Judge | undefined;
}

type Progress = Pick<Draw, 'output' | 'checks' | 'model' | 'judgeModel' | 'latencyMs'>;

/** Writes into `progress` as it goes, so that a draw that is not completed still shows how far it came. */
async function answerAndGrade(
  target: Target,
  { check, judge }: Grader,
  { input, variables, expect }: Case,
  attempt: Attempt,
  progress: Progress,
): Promise<void> {
  if (expect.rubric && !judge)
    throw new NotCompleted('not_configured', 'The case has a rubric, and no judge model is set.');

  const answer = await target({ input, variables }, attempt);
  const { output, model, latencyMs } = answer;
  const { checks, wellFormed } = check(answer, expect);
  Object.assign(progress, { output, model, latencyMs, checks });
  if (!wellFormed) return;

  if (expect.rubric && judge) {
    const judged = await judge(
      { criterion: expect.rubric, input: variables ? { input, variables } : input, output },
      attempt,
    );
    checks.push({ name: 'rubric', passed: judged.passed, detail: judged.reasoning });
    progress.judgeModel = judged.model;
  }
}

/** One generation and its grading. `failure` is what kept it from being completed. */
export async function takeDraw(
  target: Target,
  grader: Grader,
  testCase: Case,
  start: Pick<Attempt, 'seed' | 'signal' | 'prices' | 'traceparent'>,
): Promise<{ draw: Draw; failure?: NotCompleted }> {
  const attempt: Attempt = { ...start, calls: [], request: null };
  const progress: Progress = { output: null, checks: [], model: null, judgeModel: null, latencyMs: null };
  let failure: NotCompleted | undefined;
  try {
    await answerAndGrade(target, grader, testCase, attempt, progress);
  } catch (error) {
    if (!(error instanceof NotCompleted)) throw error;
    failure = error;
  }

  const { calls, request } = attempt;
  const draw: Draw = {
    ...progress,
    outcome: failure ? 'not_completed' : progress.checks.every(({ passed }) => passed) ? 'passed' : 'failed',
    reason: failure?.reason ?? null,
    detail: failure?.message ?? null,
    request,
    inputTokens: sumKnown(calls.map((call) => call.inputTokens)),
    outputTokens: sumKnown(calls.map((call) => call.outputTokens)),
    costUsd: sumKnown(calls.map((call) => call.costUsd)),
    unpricedCalls: calls.filter((call) => call.costUsd === null).length,
  };
  return { draw, failure };
}
