import type { SpanSummary, TraceDetail } from '../api/types.ts';
import { links } from '../app/links.ts';
import { session } from '../app/session.svelte.ts';
import { LABELS } from '../filters/filters.ts';
import { formatCost, formatCount, formatDuration, formatTime, UNKNOWN, unpricedNote } from '../lib/format.ts';
import type { Fact } from '../ui/types.ts';

type Recorded = TraceDetail | SpanSummary;

/** For an admin, the note on unpriced calls leads to the prices. */
export function costFact(costUsd: number | null, unpricedCalls: number, model?: string | null): Fact {
  return {
    label: 'Cost',
    value: formatCost(costUsd),
    note: unpricedNote(costUsd, unpricedCalls),
    noteHref: session.can('admin') ? links.prices(model ?? undefined) : undefined,
  };
}

export function latencyFact({ latencyMs, timeToFirstTokenMs }: Recorded): Fact {
  return {
    label: 'Latency',
    value: formatDuration(latencyMs),
    note: timeToFirstTokenMs === null ? undefined : `First token after ${formatDuration(timeToFirstTokenMs)}`,
  };
}

export function tokenFacts(recorded: Recorded): Fact[] {
  const shares = (counts: Record<string, number | null>): string =>
    Object.entries(counts)
      .flatMap(([what, count]) => (count ? `${formatCount(count)} ${what}` : []))
      .join(', ');
  return [
    {
      label: 'Input tokens',
      value: formatCount(recorded.inputTokens),
      note: shares({
        'of them cached': recorded.cachedInputTokens,
        'written to the cache': recorded.cacheWriteInputTokens,
      }),
    },
    {
      label: 'Output tokens',
      value: formatCount(recorded.outputTokens),
      note: shares({ 'of them reasoning': recorded.reasoningTokens }),
    },
  ];
}

export function figuresOf(trace: TraceDetail): Fact[] {
  const unpriced = trace.spans.find(({ counted, costUsd }) => counted && costUsd === null);
  return [latencyFact(trace), ...tokenFacts(trace), costFact(trace.costUsd, trace.unpricedCalls, unpriced?.model)];
}

export function labelFacts(recorded: Recorded): Fact[] {
  const linked = (name: keyof typeof LABELS, value: string | null, href?: (value: string) => string): Fact => ({
    label: LABELS[name],
    value,
    href: value ? (href?.(value) ?? links.traces({ [name]: value })) : undefined,
  });
  return [
    linked('feature', recorded.feature),
    linked('promptVersion', recorded.promptVersion),
    { ...linked('model', recorded.model), value: recorded.model ?? ('traceId' in recorded ? UNKNOWN : undefined) },
    linked('userId', recorded.userId, links.user),
    linked('sessionId', recorded.sessionId, links.session),
    linked('environment', recorded.environment),
    ...recorded.tags.map((tag) => linked('tag', tag)),
  ];
}

export function detailsOf(trace: TraceDetail): Fact[] {
  return [
    { label: 'Started', value: formatTime(trace.timestamp) },
    ...labelFacts(trace),
    { label: LABELS.traceId, value: trace.traceId },
  ];
}
