import { sumKnown } from '../lib/collections.ts';
import { addJudgements, type Grader, materialOf, requireJudges } from './grading.ts';
import type { CheckResult, Draw } from './schemas.ts';
import { type Answer, type Attempt, type Case, NotCompleted, type Target } from './types.ts';

/** An answer that was paid for earlier. */
export interface Replay
  extends Answer, Pick<Draw, 'request' | 'traceId' | 'answerCostUsd' | 'answerOutputTokens' | 'answeredAt' | 'cached'> {
  /** What judges have said of it, under the same rubric. */
  judged: CheckResult[];
}

/** The rest of a Replay whose answer was not drawn by us. */
export const GIVEN_ANSWER: Omit<Replay, 'output'> = {
  ...{ model: null, latencyMs: 0, request: null, traceId: null, answerCostUsd: null, answerOutputTokens: null },
  ...{ answeredAt: null, cached: false, judged: [] },
};

export type Start = Omit<Attempt, 'calls' | 'request'>;
export interface Taken<Result = Draw> {
  draw: Result;
  /** What kept it from being completed. */
  failure?: NotCompleted;
}

const blankDraw = (): Draw => ({
  outcome: 'not_completed',
  reason: null,
  detail: null,
  request: null,
  output: null,
  context: null,
  retrievedIds: null,
  checks: [],
  model: null,
  judgeModel: null,
  latencyMs: null,
  timeToFirstTokenMs: null,
  answerCostUsd: null,
  answerOutputTokens: null,
  inputTokens: null,
  outputTokens: null,
  costUsd: null,
  unpricedCalls: 0,
  answeredAt: null,
  cached: false,
  traceId: null,
});

export function untriedDraw(halt: NotCompleted): Draw {
  const { reason, message } = halt.forOtherDraws();
  return { ...blankDraw(), reason, detail: message };
}

/** Writes into `draw` as it goes, so that one that is not completed still shows how far it came. */
async function answerAndGrade(
  target: Target,
  grader: Grader,
  testCase: Case,
  attempt: Attempt,
  draw: Draw,
  known?: CheckResult[],
): Promise<void> {
  const { input, variables, expect } = testCase;
  requireJudges(grader, expect);
  const answer = await target({ input, variables }, attempt);
  const { output, model, latencyMs, timeToFirstTokenMs = null, context = null, retrievedIds = null } = answer;
  const { checks, wellFormed, undecided } = grader.check(answer, expect);
  const { costUsd: answerCostUsd = null, outputTokens: answerOutputTokens = null } = attempt.calls.at(-1) ?? {};
  Object.assign(draw, {
    output,
    model,
    latencyMs,
    timeToFirstTokenMs,
    context,
    retrievedIds,
    checks: undecided ? [] : checks,
    answerCostUsd,
    answerOutputTokens,
  });

  draw.answeredAt = new Date().toISOString();

  if (undecided) throw new NotCompleted('schema_unchecked', undecided);
  if (wellFormed)
    await addJudgements(checks, grader, { expect, material: materialOf(testCase, answer), known }, attempt);
  draw.outcome = checks.every(({ passed }) => passed) ? 'passed' : 'failed';
}

/** One generation and its grading. */
export async function takeDraw(
  target: Target,
  grader: Grader,
  testCase: Case,
  start: Start,
  known?: CheckResult[],
): Promise<Taken> {
  const attempt: Attempt = { ...start, calls: [], request: null };
  const draw = blankDraw();
  let failure: NotCompleted | undefined;
  try {
    await answerAndGrade(target, grader, testCase, attempt, draw, known);
  } catch (error) {
    if (!(error instanceof NotCompleted)) throw error;
    failure = error;
  }

  const { calls, request, traceparent } = attempt;
  Object.assign(draw, {
    reason: failure?.reason ?? null,
    detail: failure?.message ?? null,
    request,
    judgeModel: draw.checks.find(({ judge }) => judge)?.judge?.model ?? null,
    traceId: traceparent.split('-')[1] ?? null,
    inputTokens: sumKnown(calls.map((call) => call.inputTokens)),
    outputTokens: sumKnown(calls.map((call) => call.outputTokens)),
    costUsd: sumKnown(calls.map((call) => call.costUsd)),
    unpricedCalls: calls.filter((call) => call.costUsd === null).length,
  });
  return { draw, failure };
}

/** Grades an answer without asking for it again. */
export async function replayDraw(replay: Replay, grader: Grader, testCase: Case, start: Start): Promise<Taken> {
  const { request, traceId, answerCostUsd, answerOutputTokens, answeredAt, cached, judged, ...answer } = replay;
  const { draw, failure } = await takeDraw(() => Promise.resolve(answer), grader, testCase, start, judged);
  const costUsd = draw.costUsd ?? (cached && !draw.unpricedCalls ? 0 : null);
  return {
    draw: { ...draw, request, traceId, answerCostUsd, answerOutputTokens, answeredAt, cached, costUsd },
    failure,
  };
}
