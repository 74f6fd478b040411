import type { SpanSummary, TraceSummary } from '../api/types.ts';
import { links } from '../app/links.ts';
import { formatCost, formatCount, formatDuration, formatTime, UNKNOWN, unpricedNote } from '../lib/format.ts';
import type { Fact } from '../ui/types.ts';
import { FILTER_LABELS } from './filters.ts';

type Recorded = TraceSummary | SpanSummary;

export function figuresOf(recorded: Recorded): Fact[] {
  const { timeToFirstTokenMs, cachedInputTokens, reasoningTokens } = recorded;
  return [
    {
      label: 'Latency',
      value: formatDuration(recorded.latencyMs),
      note: timeToFirstTokenMs === null ? undefined : `First token after ${formatDuration(timeToFirstTokenMs)}`,
    },
    {
      label: 'Input tokens',
      value: formatCount(recorded.inputTokens),
      note: cachedInputTokens ? `${formatCount(cachedInputTokens)} of them cached` : undefined,
    },
    {
      label: 'Output tokens',
      value: formatCount(recorded.outputTokens),
      note: reasoningTokens ? `${formatCount(reasoningTokens)} of them reasoning` : undefined,
    },
    {
      label: 'Cost',
      value: formatCost(recorded.costUsd),
      note: 'unpricedCalls' in recorded ? unpricedNote(recorded.costUsd, recorded.unpricedCalls) : undefined,
    },
  ];
}

export function detailsOf(recorded: Recorded): Fact[] {
  const filter = (name: keyof typeof FILTER_LABELS & keyof Recorded, whenUnset?: string): Fact => {
    const value = recorded[name];
    return {
      label: FILTER_LABELS[name],
      value: value ?? whenUnset,
      href: value ? links.traces({ [name]: value }) : undefined,
    };
  };
  return [
    { label: 'Started', value: formatTime(recorded.timestamp) },
    filter('feature'),
    filter('promptVersion'),
    filter('model', 'traceId' in recorded ? UNKNOWN : undefined),
    filter('userId'),
    filter('sessionId'),
    { label: 'Environment', value: recorded.environment },
    { label: 'Tags', value: recorded.tags.join(', ') || undefined },
    'traceId' in recorded
      ? { label: 'Trace id', value: recorded.traceId }
      : { label: 'Span id', value: recorded.spanId },
  ];
}
