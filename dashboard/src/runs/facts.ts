import type { DrawTotals, RunHead, RunSummary } from '../api/types.ts';
import { links } from '../app/links.ts';
import { formatCost, formatCount, formatDuration, formatTime, UNKNOWN, unpricedNote } from '../lib/format.ts';
import type { Fact } from '../ui/types.ts';
import { describeTarget } from './targets.ts';

export function spendOf({
  completed,
  notCompleted,
  inputTokens,
  outputTokens,
  costUsd,
  unpricedCalls,
}: DrawTotals): Fact[] {
  return [
    {
      label: 'Draws graded',
      value: formatCount(completed),
      note: notCompleted ? `${formatCount(notCompleted)} not completed` : undefined,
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

export function targetFact(label: string, target: RunSummary['target']): Fact {
  const href = target.kind === 'prompt' ? links.prompt(target.prompt, target.version) : undefined;
  return { label, value: describeTarget(target), href };
}

export function setupOf(run: RunHead): Fact[] {
  return [
    { label: 'Dataset', value: `${run.dataset}, revision ${run.datasetRevision}`, href: links.dataset(run.dataset) },
    { label: 'Draws per case', value: String(run.repeats) },
    { label: 'Judge', value: run.judgeModel },
    { label: 'Started', value: `${formatTime(run.createdAt)} by ${run.startedBy}` },
    { label: 'Took', value: run.finishedAt && formatDuration(Date.parse(run.finishedAt) - Date.parse(run.createdAt)) },
  ];
}
