import { links } from '../app/links.ts';
import { formatCost, formatCount, formatDuration, formatTime, plural, UNKNOWN, unpricedNote } from '../lib/format.ts';
import type { Fact } from '../ui/types.ts';
import { TRIGGERS } from './looks.ts';
import { titleOf } from './targets.ts';
import type { DrawTotals, RunHead, RunReport, TargetSpec } from './types.ts';

export function spendOf(totals: DrawTotals & { cachedDraws?: number }): Fact[] {
  const { completed, notCompleted, cachedDraws, inputTokens, outputTokens, costUsd, unpricedCalls } = totals;
  const remarks = [
    notCompleted && `${formatCount(notCompleted)} not completed`,
    cachedDraws && plural(cachedDraws, 'reused answer'),
  ];
  return [
    {
      label: 'Draws graded',
      value: formatCount(completed),
      note: remarks.filter(Boolean).join(', ') || 'A draw is one graded answer',
    },
    { label: 'Cost', value: formatCost(costUsd), note: unpricedNote(costUsd, unpricedCalls) },
    {
      label: 'Tokens in / out',
      value:
        inputTokens === null && outputTokens === null
          ? UNKNOWN
          : `${formatCount(inputTokens)} / ${formatCount(outputTokens)}`,
    },
  ];
}

export function speedOf({ latencyMs, timeToFirstTokenMs: firstToken }: RunReport): Fact[] {
  return [
    { label: 'Median latency', value: formatDuration(latencyMs.p50), note: 'Half were faster' },
    { label: '95th percentile latency', value: formatDuration(latencyMs.p95), note: '95 in 100 were faster' },
    {
      label: 'First token',
      value: firstToken.p50 === null ? null : formatDuration(firstToken.p50),
      note: `95 in 100 within ${formatDuration(firstToken.p95)}`,
    },
  ];
}

export function targetFact(label: string, target: TargetSpec): Fact {
  const value = titleOf(target);
  if (target.kind === 'draft')
    return { label, value, note: `Not saved as a version. Answered by ${target.draft.model}.` };
  return target.kind === 'prompt'
    ? { label, value, href: links.prompt(target.prompt, target.version) }
    : { label, value, note: target.fingerprint ? `Fingerprint ${target.fingerprint}` : undefined };
}

export function setupOf(run: RunHead): Fact[] {
  const { maxCostUsd, concurrency, drawsPerMinute, stream, cache } = run.options;
  const options = [
    maxCostUsd && `Capped at ${formatCost(maxCostUsd)}`,
    concurrency && `${plural(concurrency, 'draw')} at once`,
    drawsPerMinute && `${plural(drawsPerMinute, 'draw')} a minute`,
    stream && 'Streamed',
    cache && 'Reuses earlier answers',
  ];
  return [
    { label: 'Dataset', value: `${run.dataset}, revision ${run.datasetRevision}`, href: links.dataset(run.dataset) },
    { label: 'Draws per case', value: String(run.repeats) },
    { label: 'Options', value: options.filter(Boolean).join(' · ') || null },
    { label: 'Judge', value: run.judgeModel },
    { label: 'Started', value: `${formatTime(run.createdAt)} by ${run.startedBy}` },
    { label: 'Took', value: run.finishedAt && formatDuration(Date.parse(run.finishedAt) - Date.parse(run.createdAt)) },
  ];
}

export const originOf = ({ trigger, series }: RunReport): Fact[] => [
  { label: 'Trigger', value: TRIGGERS[trigger] },
  { label: 'Series', value: series, href: links.runs({ series: series ?? undefined }) },
];
