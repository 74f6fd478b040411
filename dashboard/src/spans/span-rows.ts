import type { TreeSpan } from '../api/types.ts';

export interface SpanRow {
  id: string;
  /** Undefined for a parent that never arrived. */
  span?: TreeSpan;
  parent?: SpanRow;
  depth: number;
  /** How many rows lie below it, all of which follow it directly. */
  descendants: number;
  /** It is its own ancestor, and the loop was cut above it. */
  looped: boolean;
  /** Since the trace began. */
  startMs: number;
}

/** With the microseconds, which `Date.parse` drops. */
const instantMs = (time: string): number => Date.parse(time) + Number(`0.${/\.\d{3}(\d+)/.exec(time)?.[1] ?? 0}`);

/** Every span once, each below its parent, and siblings in order of time. No recursion, as a chain may be very deep. */
export function spanRows(spans: TreeSpan[]): SpanRow[] {
  const timed = spans
    .map((span) => ({ span, atMs: instantMs(span.timestamp) }))
    .sort((a, b) => a.atMs - b.atMs || a.span.latencyMs - b.span.latencyMs);
  const firstMs = timed[0]?.atMs ?? 0;
  const byId = new Map(timed.map((entry) => [entry.span.spanId, entry]));
  const parentOf = (id: string): string | null | undefined => byId.get(id)?.span.parentSpanId;
  const childrenOf = new Map(timed.map(({ span }) => [span.parentSpanId, [] as string[]]));
  for (const { span } of timed) childrenOf.get(span.parentSpanId)?.push(span.spanId);
  const rows = new Map<string, SpanRow>();

  function topAbove(id: string): string {
    const seen = new Set<string>();
    let top = id;
    for (let up = parentOf(top); up && !seen.has(top); up = parentOf(top)) {
      seen.add(top);
      top = up;
    }
    return top;
  }

  for (const first of byId.keys()) {
    const pending: Pick<SpanRow, 'id' | 'parent'>[] = rows.has(first) ? [] : [{ id: topAbove(first) }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { id, parent } = next;
      if (rows.has(id)) continue;
      const { span, atMs = firstMs } = byId.get(id) ?? {};
      const depth = parent ? parent.depth + 1 : 0;
      const row = {
        id,
        span,
        parent,
        depth,
        descendants: 0,
        looped: !parent && !!parentOf(id),
        startMs: atMs - firstMs,
      };
      rows.set(id, row);
      for (const child of childrenOf.get(id)?.toReversed() ?? []) pending.push({ id: child, parent: row });
    }
  }

  const ordered = [...rows.values()];
  for (const { parent, descendants } of ordered.toReversed()) if (parent) parent.descendants += descendants + 1;
  return ordered;
}

export function ancestorsOf(row: SpanRow | undefined): Set<SpanRow> {
  const ancestors = new Set<SpanRow>();
  for (let up = row?.parent; up; up = up.parent) ancestors.add(up);
  return ancestors;
}
