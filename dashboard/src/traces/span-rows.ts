import type { SpanSummary } from '../api/types.ts';

export interface SpanRow {
  span: SpanSummary;
  depth: number;
  /** It names a parent that never arrived. */
  orphan: boolean;
  /** Both as shares of the whole trace. */
  start: number;
  length: number;
}

const startMs = (span: SpanSummary): number => Date.parse(span.timestamp);

/** Every span once, each below its parent, and siblings in order of time. */
export function spanRows(spans: SpanSummary[]): SpanRow[] {
  const ordered = spans.toSorted((a, b) => startMs(a) - startMs(b));
  const firstMs = ordered[0] ? startMs(ordered[0]) : 0;
  const totalMs = spans.reduce((end, span) => Math.max(end, startMs(span) + span.latencyMs - firstMs), 1);

  const childrenOf = new Map<string | null, SpanSummary[]>(spans.map(({ spanId }) => [spanId, []]));
  for (const span of ordered) childrenOf.get(span.parentSpanId)?.push(span);
  const roots = ordered.filter(({ parentSpanId }) => !childrenOf.has(parentSpanId));

  // The other spans follow the roots, so that those whose parents form a cycle are shown too.
  const pending = [...roots, ...ordered].map((span) => ({ span, depth: 0 })).reverse();
  const rows = new Map<string, SpanRow>();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { span, depth } = next;
    if (rows.has(span.spanId)) continue;
    const orphan = span.parentSpanId !== null && !childrenOf.has(span.parentSpanId);
    rows.set(span.spanId, {
      span,
      depth,
      orphan,
      start: (startMs(span) - firstMs) / totalMs,
      length: span.latencyMs / totalMs,
    });
    for (const child of childrenOf.get(span.spanId)?.toReversed() ?? [])
      pending.push({ span: child, depth: depth + 1 });
  }
  return [...rows.values()];
}
