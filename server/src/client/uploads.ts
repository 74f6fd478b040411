import { failedCriteria, groupKey, verdictOf } from '../evals/aggregate.ts';
import { partText } from '../evals/reports/phrases.ts';
import type { Cell, Group, Run } from '../evals/store/schemas.ts';
import type { UploadedCase, UploadedDraw, UploadRequest } from '../runs/uploads/schemas.ts';

const WITHHELD = 'Not shown, since the run was made with no-look.';

const messagesOf = ({ messages }: Cell): { role: string; content: string }[] =>
  messages.map(({ role, parts }) => ({ role, content: parts.map(partText).join('\n') }));

function caseOf(cell: Cell): UploadedCase {
  const asked = messagesOf(cell).findLast(({ role }) => role === 'user')?.content;
  return { id: cell.case_id, input: asked ?? '', tags: cell.tags, weight: cell.weight };
}

/** An error is a failure, as it is in the command's own pass rate. */
function drawOf(cell: Cell): UploadedDraw {
  const reasons = new Map(failedCriteria(cell));
  const checks = Object.entries(cell.scores).map(([name, { passed, detail }]) => ({
    name,
    passed,
    detail: reasons.get(name) ?? detail ?? undefined,
  }));
  return {
    caseId: cell.case_id,
    repeat: (cell.repeat ?? 1) - 1,
    outcome: cell.skipped !== undefined ? 'not_completed' : verdictOf(cell).passed ? 'passed' : 'failed',
    detail: cell.skipped ?? cell.error,
    request: { messages: messagesOf(cell) },
    output: cell.output,
    checks: cell.error === null ? checks : [{ name: 'error', passed: false, detail: cell.error }],
    latencyMs: cell.latency_ms,
    inputTokens: cell.input_tokens,
    outputTokens: cell.output_tokens,
    costUsd: cell.cost_usd,
    cached: cell.cached,
  };
}

/** A no-look run still stores what a scorer of the user's said, and the tags. Neither may leave the machine. */
function withoutText(cell: Cell): Cell {
  const scores = Object.entries(cell.scores).map(([name, { weight, score, passed }]) => [
    name,
    { weight, score, passed },
  ]);
  return {
    ...cell,
    messages: [{ role: 'user', parts: [{ type: 'text', text: WITHHELD }] }],
    output: null,
    error: cell.error === null ? null : WITHHELD,
    skipped: cell.skipped === undefined ? undefined : WITHHELD,
    tags: [],
    scores: Object.fromEntries(scores) as Cell['scores'],
  };
}

/** What the server is sent of one variant and model. The extra draws of a gate are no part of a pass rate. */
export async function uploadOf(
  run: Run,
  group: Group,
  cells: AsyncIterable<Cell>,
): Promise<Omit<UploadRequest, 'suite'>> {
  const cases = new Map<string, UploadedCase>();
  const draws: UploadedDraw[] = [];
  for await (const stored of cells) {
    if (stored.extra || groupKey(stored) !== groupKey(group)) continue;
    const cell = run.no_look ? withoutText(stored) : stored;
    cases.set(cell.case_id, caseOf(cell));
    draws.push(drawOf(cell));
  }
  const isJudge = (id: string): boolean => !run.aggregates?.matrix.some(({ model }) => model === id);
  const isMock = run.mock_models?.some((id) => id === group.model || isJudge(id));
  return {
    localId: run.id,
    label: [run.label, isMock && 'measures nothing'].filter(Boolean).join(', ') || null,
    variant: group.variant,
    model: group.model,
    repeats: run.repeats,
    whole: run.status === 'complete' && !run.stopped_early,
    startedAt: run.started_at,
    finishedAt: run.finished_at ?? run.started_at,
    cases: [...cases.values()],
    draws,
  };
}
