import type { SessionSummary, UserSummary } from '../api/types.ts';
import { links } from '../app/links.ts';
import { formatCount, formatDuration } from '../lib/format.ts';
import type { Params } from '../lib/url.ts';
import { costFact } from '../traces/facts.ts';
import type { Fact } from '../ui/types.ts';

/** The totals of a session or a user. Each count leads to its traces. */
export function totalsOf(totals: SessionSummary | UserSummary, owner: Params): Fact[] {
  const count = (label: string, value: number, filters: Params = {}): Fact => ({
    label,
    value: formatCount(value),
    href: value ? links.traces({ ...owner, ...filters }) : undefined,
  });
  const { latencyMs, inputTokens, outputTokens } = totals;
  return [
    count('Traces', totals.traces),
    { ...count('Thumbs down', totals.thumbsDown, { thumb: 'down' }), note: `${formatCount(totals.thumbsUp)} up` },
    count('Errors', totals.errors, { error: 'true' }),
    {
      label: 'Median latency',
      value: formatDuration(latencyMs.p50),
      note: `95 in 100 within ${formatDuration(latencyMs.p95)}`,
    },
    { label: 'Input tokens', value: formatCount(inputTokens), note: `${formatCount(outputTokens)} output` },
    costFact(totals.costUsd, totals.unpricedCalls),
  ];
}
