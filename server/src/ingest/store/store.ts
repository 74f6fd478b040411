import { sql } from 'kysely';
import type { Database } from '../../db/tables.ts';
import { groupBy } from '../../lib/collections.ts';
import { listingForMonitors, type Written } from '../../monitors/backlog.ts';
import { noteWrittenTraces } from '../../review/queue/changes.ts';
import { markingForRollups } from '../../rollups/marks.ts';
import { type Entry, listingForSearch } from '../../search/blocks.ts';
import { storeInstructions } from '../../traces/instructions.ts';
import {
  hiddenTraceRow,
  insertOrLockTraces,
  type KeyedSpan,
  PREVIEWS,
  readSpans,
  replaceTraces,
  SPANS,
  type TraceRow,
  traceRow,
  updateSpans,
} from '../../traces/rows.ts';
import { type Arrival, isSpan, type Outcome, type SupplementRow, type Trace } from './arrivals.ts';
import { findClashes } from './clashes.ts';
import { findErased } from './erased.ts';
import { supplement } from './supplements.ts';

/** A span that arrives is summed up with all before it, so their number bounds the work. */
export const MAX_SPANS_A_TRACE = 10_000;

/** Of several spans with one id, the first stands. */
function firstOfEach<Span extends KeyedSpan>(spans: readonly Span[]): Map<string, Span> {
  const byId = new Map<string, Span>();
  for (const span of spans) if (!byId.has(span.spanId) && byId.size < MAX_SPANS_A_TRACE) byId.set(span.spanId, span);
  return byId;
}

/** A new trace, which most are, is written without reading any trace or span. */
export async function storeArrivals(tx: Database, projectId: number, all: Arrival[]): Promise<Outcome> {
  const { erased, toErase } = await findErased(tx, projectId, all);
  const byTrace = groupBy(
    all.filter(({ traceId }) => !erased.has(traceId) && !toErase.has(traceId)),
    ({ traceId }) => traceId,
  );
  if (!byTrace.size) return { erased, toErase, clashes: new Set(), excess: new Set() };

  const firstRows = [...byTrace].map(([traceId, arrivals]) => {
    const spans = [...firstOfEach(arrivals.filter(isSpan)).values()];
    return spans.length
      ? traceRow(projectId, traceId, spans)
      : hiddenTraceRow(projectId, traceId, arrivals[0].timestamp);
  });
  const created = await insertOrLockTraces(tx, firstRows);
  const storedTraceIds = [...byTrace.keys()].filter((traceId) => !created.has(traceId));
  const stored = await readSpans(tx, projectId, storedTraceIds);

  const traces = new Map<string, Trace>();
  const excess = new Set<Arrival>();
  const noLongerAlone: KeyedSpan[] = [];
  const newSpans = [...byTrace].flatMap(([traceId, items]) => {
    const arrivals = items.filter(isSpan);
    const before = stored.get(traceId) ?? [];
    const spans = firstOfEach([...before, ...arrivals]);
    const admitted = arrivals.filter((span) => spans.get(span.spanId) === span);
    traces.set(traceId, { arrivals, spans, touched: new Set(admitted) });
    for (const span of arrivals) if (!spans.has(span.spanId)) excess.add(span);
    if (before.length === 1 && admitted.length) noLongerAlone.push(...before);
    const isAlone = created.has(traceId) && items.length === 1;
    return isAlone ? admitted.map((span) => ({ ...span, inputPreview: null, outputPreview: null })) : admitted;
  });
  await storeInstructions(
    tx,
    projectId,
    newSpans.flatMap(({ instructions }) => instructions ?? []),
  );
  if (newSpans.length) await SPANS.insert(tx, newSpans).execute();
  await updateSpans(tx, projectId, noLongerAlone, PREVIEWS);
  const rows = [...byTrace.values()].flatMap((items) => items.filter((item): item is SupplementRow => !isSpan(item)));
  await supplement(tx, projectId, traces, { rows, storedTraceIds });

  const changedRows: TraceRow[] = [];
  const written: Written[] = [];
  const entries = firstRows.flatMap((first): Entry[] => {
    const { traceId } = first;
    const { spans, touched, arrivals } = traces.get(traceId) as Trace;
    if (!touched.size) return [];
    const isWritten = created.has(traceId) && arrivals.length === byTrace.get(traceId)?.length;
    const changed = isWritten ? undefined : traceRow(projectId, traceId, [...spans.values()]);
    if (changed) changedRows.push(changed);
    const { timestamp, listed, feature = null } = changed ?? first;
    if (!listed) return [];
    written.push({ traceId, feature, changed: !created.has(traceId) });
    // The index files spans under their trace's time, so all move when an earlier span comes.
    const moved = stored.get(traceId)?.some((span) => span.timestamp === timestamp) ? touched : spans.values();
    return [...moved].map(({ spanId }) => ({ traceId, spanId, timestamp }));
  });
  await replaceTraces(tx, changedRows);
  await noteWrittenTraces(tx, projectId, firstRows, changedRows);
  if (written.length) {
    // One statement, so that monitors and rollups add no round trip to a commit.
    const [forMonitors, forSearch] = [listingForMonitors(projectId, written), listingForSearch(tx, projectId, entries)];
    // A trace's time was that of one of its stored spans, and an earlier span moves it.
    const forRollups = markingForRollups(projectId, [...entries, ...[...stored.values()].flat()]);
    await sql`with monitored as (${forMonitors}), marked as (${forRollups}) ${forSearch}`.execute(tx);
  }
  return { erased, toErase, excess, clashes: await findClashes(tx, projectId, [...traces.values()]) };
}
