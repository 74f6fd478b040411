import type { Start } from '../../engine/draw.ts';
import type { DrawKey } from '../../engine/runner.ts';
import { NotCompleted } from '../../engine/types.ts';
import type { SuiteCase, Variant } from '../../formats/evals/suite.ts';
import { sha256 } from '../../lib/hashes.ts';
import { canonicalJson } from '../../lib/json.ts';
import { caseKey } from '../store/results.ts';
import type { Cell } from '../store/schemas.ts';
import { isOverBudget } from './grader.ts';
import type { Model } from './model.ts';
import type { Plan } from './plan.ts';
import { shownId } from './privacy.ts';
import { RenderError } from './render.ts';

/** Above every repeat of the suite's stage, so that the case check's draws are fresh ones. */
export const FIRST_CASE_DRAW = 1000;

/** One place in the matrix. It has a cell for each repeat. */
export interface Slot {
  /** As `caseKey` gives it for a stored cell. */
  id: string;
  variant: Variant;
  model: Model;
  testCase: SuiteCase;
}

/** A case at a time, so that a run that is cut short has the same cases in every group. */
export function slotsOf({ suite, variants, models }: Plan, testCase: SuiteCase): Slot[] {
  const case_id = shownId(suite, testCase.id);
  return variants.flatMap((variant) =>
    models.map((model) => ({
      id: caseKey({ variant: variant.name, model: model.spec.id, case_id }),
      variant,
      model,
      testCase,
    })),
  );
}

/** Of what it asks and expects. A Rubricary case also holds the prompt and the judge's model, which are not its own. */
function caseHash(
  { renderer }: Plan,
  { vars, input, expected, human_label, expect, scorecard, files, messages }: SuiteCase,
): string {
  const attachments = Object.values(files).map((path) => renderer.hashOf(path));
  const criteria = scorecard?.map(({ scorer }) => ({ ...scorer, model: undefined }));
  const turns = messages?.filter(({ role }) => role !== 'system');
  return sha256(canonicalJson({ vars, input, expected, human_label, expect, criteria, attachments, turns })).slice(
    0,
    12,
  );
}

/** Renders, asks and grades. It throws only when the run was stopped, or when the cap left the cell undone. */
export async function takeCell(
  plan: Plan,
  { variant, model, testCase }: Slot,
  key: DrawKey,
  start: Start,
): Promise<Cell> {
  const { suite, renderer, grader } = plan;
  const { id, weight = 1, tags, skipped } = testCase;
  const draw = key.repeat + (key.stage === 'case' ? FIRST_CASE_DRAW : 0);
  const cell: Cell = {
    ...{ variant: variant.name, model: model.spec.id, case_id: id, messages: [], output: null },
    ...{
      input_tokens: null,
      output_tokens: null,
      cost_usd: null,
      latency_ms: null,
      cached: false,
      error: null,
      scores: {},
    },
    ...(!suite.privacy.no_look && { case_hash: caseHash(plan, testCase) }),
    ...(suite.repeats > 1 && { repeat: draw + 1 }),
    ...(draw >= suite.repeats && { extra: true }),
    ...(weight !== 1 && { weight }),
    ...(tags?.length && { tags }),
  };
  if (skipped !== undefined) return { ...cell, skipped };

  try {
    cell.messages = renderer.render(variant, testCase);
    const reply = await model.ask({ messages: cell.messages, signal: start.signal, draw });
    const { text: output, input_tokens, output_tokens, cost_usd, latencyMs: latency_ms, cached } = reply;
    Object.assign(cell, { output, input_tokens, output_tokens, cost_usd, latency_ms, cached });
    cell.scores = await grader.grade(testCase, reply, { ...start, calls: [], request: null });
  } catch (error) {
    if (isOverBudget(error) || !(error instanceof NotCompleted || error instanceof RenderError)) throw error;
    cell.error = error.message;
  }
  // What failed because of Ctrl-C is still owed.
  const failure = cell.error ?? Object.values(cell.scores).find(({ error }) => error != null)?.error;
  if (failure != null) start.signal.throwIfAborted();
  return suite.format === 'rubricary' && failure != null
    ? { ...cell, error: null, scores: {}, skipped: failure }
    : cell;
}
