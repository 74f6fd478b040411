import type { NotCompletedReason } from '../engine/schemas.ts';
import { plural } from '../lib/text.ts';
import type { ReleaseCheck } from '../releases/schemas.ts';
import type { PairedTotals } from '../runs/comparison/schemas.ts';
import { describeTarget } from '../runs/describe-target.ts';

const REASONS: Record<NotCompletedReason, string> = {
  not_configured: 'the worker has no OPENAI_API_KEY or OPENAI_BASE_URL',
  missing_variable: 'the prompt needs a variable that the case lacks',
  provider_unavailable: 'the provider did not answer',
  provider_refused: 'the provider refused the request; check the key, the model and its parameters',
  target_failed: 'the endpoint or process gave no answer',
  budget: 'a spending limit was reached',
  billing: "the provider's account has no credit",
  unreadable_verdict: 'the judge gave no readable verdict',
};

export const percent = (rate: number): string => `${(rate * 100).toFixed(1)}%`;
const points = (change: number): string => `${change > 0 ? '+' : ''}${(change * 100).toFixed(1)}`;

/** Names are users' text, and a control character in one could rewrite the terminal or start a line of a CI log. */
const printable = (line: string): string => line.replace(/\p{Cc}/gu, '\ufffd');

function splitLine(name: string, cases: number, totals: PairedTotals | null, otherwise: string): string {
  const start = `  ${name.padEnd(10)}${plural(cases, 'case')}`;
  if (!totals) return start + otherwise;
  const [low, high] = totals.changeInterval;
  const rates = `${percent(totals.baselinePassRate)} to ${percent(totals.candidatePassRate)}`;
  return `${start}: ${rates}, ${points(totals.change)} points (95% interval ${points(low)} to ${points(high)})`;
}

function findingLines({ findings, verdict, status, error }: ReleaseCheck): (string | false)[] {
  if (!findings)
    return [`Incomplete. The check is ${status}. ${error ?? 'Ask again, and it goes on from the draws that it has.'}`];
  const { summary, heldOut, dev } = findings;
  const drop = heldOut.totals?.detectableDrop;
  return [
    summary,
    splitLine('Held-out', heldOut.cases, heldOut.totals, verdict === 'incomplete' ? '' : ': too few to show totals'),
    splitLine('Dev', dev.cases, dev.totals, ''),
    dev.brokenCaseIds.length > 0 && `  Broken    ${dev.brokenCaseIds.join(', ')}`,
    typeof drop === 'number' &&
      `  Power     this set would catch an even drop of ${(drop * 100).toFixed(1)} points about 4 times in 5`,
  ];
}

export function describeReleaseCheck(check: ReleaseCheck): string {
  const { candidate, baseline, costUsd, unpricedCalls, notCompletedExample: example } = check;
  const cost = [
    costUsd !== null && `$${costUsd.toFixed(4)}`,
    unpricedCalls > 0 && `${plural(unpricedCalls, 'call')} of unknown price`,
  ].filter(Boolean);
  const lines = [
    `${describeTarget(candidate)} against ${describeTarget(baseline)}, on ${check.dataset} at revision ${check.datasetRevision}`,
    ...findingLines(check),
    `  Draws     ${[`${check.completed.toLocaleString('en')} completed`, ...cost].join(', ')}`,
    ...Object.entries(check.notCompletedByReason).map(
      ([reason, count]) => `            ${count} not completed: ${REASONS[reason as NotCompletedReason]}`,
    ),
    example !== null && `            For example, on ${describeTarget(check[example.side])}: ${example.detail}`,
  ];
  return lines
    .filter((line) => line !== false)
    .map(printable)
    .join('\n');
}
