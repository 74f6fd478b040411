import type { NotCompletedReason } from '../../engine/schemas.ts';
import type { JudgeTrust } from '../../judges/schemas.ts';
import { percent, plural, truncate } from '../../lib/text.ts';
import type { MovedCase, PairedTotals, UncomparedCase } from '../../runs/comparison/schemas.ts';
import type { AnswerMeasures, DrawTotals, Gap, MissingVariable } from '../../runs/schemas.ts';
import type { Fact, Table } from './document.ts';

const NOT_COMPLETED: Record<NotCompletedReason, string> = {
  not_configured: 'the worker has no provider or no judge for it',
  missing_variable: 'the prompt needs a variable that the case lacks',
  provider_unavailable: 'the provider did not answer',
  provider_refused: 'the provider refused the request; check the key, the model and its parameters',
  target_failed: 'the endpoint or process gave no answer',
  budget: 'a spending limit was reached',
  billing: "the provider's account has no credit",
  unreadable_verdict: 'the judge gave no readable verdict',
  schema_unchecked: 'the output schema could not be checked in time',
};

const NOT_COMPARED: Record<UncomparedCase['why'], string> = {
  not_in_baseline: 'the baseline did not run it',
  not_in_candidate: 'the candidate did not run it',
  input_changed: 'its input changed',
  grading_changed: 'its expectations or its judge changed',
  not_completed: 'it was not completed',
};

const INPUT_LENGTH = 60;

export const points = (change: number): string => `${change > 0 ? '+' : ''}${(change * 100).toFixed(1)}`;
export const usd = (amount: number): string => `$${amount.toLocaleString('en', { maximumSignificantDigits: 3 })}`;

export const within = ([low, high]: readonly [number, number], show: (value: number) => string): string =>
  `(95% interval ${show(low)} to ${show(high)})`;

export function describeChange({ baselinePassRate, candidatePassRate, change, changeInterval }: PairedTotals): string {
  const rates = `${percent(baselinePassRate)} to ${percent(candidatePassRate)}`;
  return `${rates}, ${points(change)} points ${within(changeInterval, points)}`;
}

export function gapFact(gap: Gap | null, first: string, second: string): Fact | null {
  if (!gap) return null;
  const what = gap.of === 'gains' ? 'gain' : 'pass rate';
  const size = `${points(gap.gap)} points ${within(gap.gapInterval, points)}`;
  const meaning = gap.of === 'gains' ? 'which suggests overfitting' : 'from overfitting or from harder cases';
  return ['Gap', `${what} on ${first} minus that on ${second}: ${size}${gap.flagged ? `, ${meaning}` : ''}`];
}

export function describeAnswers({ costPerAnswerUsd, latencyMs, timeToFirstTokenMs }: AnswerMeasures): string {
  return [
    costPerAnswerUsd === null ? 'cost unknown' : `${usd(costPerAnswerUsd)} an answer`,
    latencyMs.p50 !== null && `p50 ${Math.round(latencyMs.p50)} ms`,
    latencyMs.p95 !== null && `p95 ${Math.round(latencyMs.p95)} ms`,
    timeToFirstTokenMs.p50 !== null && `first token p50 ${Math.round(timeToFirstTokenMs.p50)} ms`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function drawFacts(totals: DrawTotals): Fact[] {
  const { completed, costUsd, unpricedCalls, notCompletedByReason, notCompletedExample: example } = totals;
  const spent = [
    `${completed.toLocaleString('en')} completed`,
    costUsd !== null && usd(costUsd),
    unpricedCalls > 0 && `${plural(unpricedCalls, 'call')} of unknown price, which no budget or cap counts`,
  ];
  const reasons = Object.entries(notCompletedByReason) as [NotCompletedReason, number][];
  return [
    ['Draws', spent.filter(Boolean).join(', ')],
    ...reasons.map(([reason, count]): Fact => ['Missing', `${plural(count, 'draw')}: ${NOT_COMPLETED[reason]}`]),
    ...(example?.detail ? [['Example', example.detail.replace(/\s+/g, ' ')] satisfies Fact] : []),
  ];
}

export function unfilledFact(missing: MissingVariable[]): Fact | false {
  const names = missing.map(({ name, cases }) => `{{ ${name} }}${cases ? ` in ${plural(cases, 'case')}` : ''}`);
  return names.length > 0 && ['Unfilled', names.join(', ')];
}

/** Names the first few of a list that may be long. */
export function listFact(label: string, names: string[]): Fact | false {
  const rest = names.length > 20 ? `, and ${names.length - 20} more` : '';
  return names.length > 0 && [label, names.slice(0, 20).join(', ') + rest];
}

export function movedTable(title: string, cases: MovedCase[], count?: number): Table {
  const rows = cases.map(({ caseId, baselinePassRate, candidatePassRate, inputPreview }) => [
    ...[caseId, percent(baselinePassRate), percent(candidatePassRate)],
    truncate(inputPreview.replace(/\s+/g, ' '), INPUT_LENGTH),
  ]);
  return { title, head: ['Case', 'Baseline', 'Candidate', 'Input'], rows, count };
}

export function uncomparedTable(cases: UncomparedCase[], count?: number): Table {
  const rows = cases.map(({ caseId, why }) => [caseId, NOT_COMPARED[why]]);
  return { title: 'Dev cases that could not be compared', head: ['Case', 'Why'], rows, count };
}

export const judgeFacts = (judges: readonly JudgeTrust[]): Fact[] => judges.map(({ summary }) => ['Judge', summary]);
