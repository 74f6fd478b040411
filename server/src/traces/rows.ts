import { sql } from 'kysely';
import { bulkTable, excluded, rowsOfTraces } from '../db/bulk.ts';
import type { Database, Tables } from '../db/tables.ts';
import { costUsdOf } from '../engine/prices.ts';
import type { Price } from '../engine/schemas.ts';
import { compareText, groupBy } from '../lib/collections.ts';
import { truncate } from '../lib/text.ts';
import { splitOfDrawTrace } from './draw-traces.ts';
import type { Instructions } from './instructions.ts';
import { isModelSpan, outline } from './outline.ts';
import { SpanSummary, type StoredSpan } from './schemas.ts';
import { summarise } from './summary.ts';

const ERROR_PREVIEW_LENGTH = 300;

export interface SpanKey {
  traceId: string;
  spanId: string;
}
export type TraceRow = Tables['traces'];
export type KeyedSpan = StoredSpan & SpanKey;
type StoredRow = Tables['spans'];
/** A span that is ready to be stored. Its payload is packed, and lacks the instructions that it shares with others. */
export type SpanRow = StoredRow & { instructions: Instructions | undefined };

const FACT_TYPES = {
  projectId: 'integer',
  traceId: 'text',
  name: 'text',
  timestamp: 'timestamptz',
  latencyMs: 'float8',
  timeToFirstTokenMs: 'float8',
  feature: 'text',
  promptVersion: 'text',
  model: 'text',
  environment: 'text',
  sessionId: 'text',
  userId: 'text',
  tags: 'text[]',
  inputTokens: 'bigint',
  outputTokens: 'bigint',
  cachedInputTokens: 'bigint',
  cacheWriteInputTokens: 'bigint',
  reasoningTokens: 'bigint',
  costUsd: 'float8',
  error: 'text',
  cancelled: 'boolean',
  inputPreview: 'text',
  outputPreview: 'text',
} as const;
/** The columns without which no row can be written. */
type Essentials = 'projectId' | 'traceId' | 'name' | 'timestamp' | 'latencyMs' | 'tags' | 'cancelled' | 'listed';
type WrittenTrace = Partial<TraceRow> &
  Pick<TraceRow, Essentials | 'spanCount' | 'failedSpans' | 'llmCalls' | 'unpricedCalls'>;

const TRACES = bulkTable<'traces', WrittenTrace>('traces', {
  ...FACT_TYPES,
  spanCount: 'integer',
  failedSpans: 'integer',
  llmCalls: 'integer',
  unpricedCalls: 'integer',
  listed: 'boolean',
  otherUserIds: 'text[]',
});
export const SPANS = bulkTable<'spans', StoredRow>('spans', {
  ...FACT_TYPES,
  spanId: 'text',
  parentSpanId: 'text',
  kind: 'text',
  provider: 'text',
  reportedCostUsd: 'float8',
  hourCacheWriteInputTokens: 'bigint',
  fallbackFeature: 'text',
  retrievedIds: 'text[]',
  instructionsDigest: 'uuid',
  payload: 'bytea',
});

export function costOfSpan(span: Omit<StoredSpan, 'costUsd'>, prices: readonly Price[]): number | null {
  if (!isModelSpan(span)) return null;
  // An embedding has no output to count.
  const call = span.kind === 'embedding' ? { ...span, outputTokens: span.outputTokens ?? 0 } : span;
  return span.reportedCostUsd ?? costUsdOf(call, prices);
}

export function traceRow(projectId: number, traceId: string, spans: readonly StoredSpan[]): TraceRow {
  const facts = summarise(outline(spans));
  const others = new Set(spans.flatMap(({ userId }) => (userId === null || userId === facts.userId ? [] : [userId])));
  const error = facts.error && truncate(facts.error, ERROR_PREVIEW_LENGTH);
  return {
    projectId,
    traceId,
    ...facts,
    error,
    listed: !splitOfDrawTrace(traceId),
    otherUserIds: others.size ? [...others].sort() : null,
  };
}

/** Stands in for a trace none of whose spans has come, so that there is a row to lock and to expire. */
export function hiddenTraceRow(projectId: number, traceId: string, timestamp: string): WrittenTrace {
  const counts = { spanCount: 0, failedSpans: 0, llmCalls: 0, unpricedCalls: 0 };
  return {
    projectId,
    traceId,
    timestamp,
    name: '',
    latencyMs: 0,
    tags: [],
    cancelled: false,
    listed: false,
    ...counts,
  };
}

/** Inserts the rows that are new, and returns their ids. The others are locked, which makes us their only writer. */
export async function insertOrLockTraces(tx: Database, rows: readonly WrittenTrace[]): Promise<Set<string>> {
  // Writers take their locks in one order, so they never deadlock.
  const created = await TRACES.insert(
    tx,
    rows.toSorted((a, b) => compareText(a.traceId, b.traceId)),
  )
    // An update that never applies still takes the lock. Citus takes no parameter in this clause.
    .onConflict((conflict) =>
      conflict
        .columns(['projectId', 'traceId'])
        .doUpdateSet({ spanCount: sql.lit(0) })
        .where(sql.lit(false)),
    )
    .returning('traceId')
    .execute();
  return new Set(created.map(({ traceId }) => traceId));
}

/** Needs the traces' locks. */
export async function replaceTraces(tx: Database, rows: readonly TraceRow[]): Promise<void> {
  if (!rows.length) return;
  const facts = TRACES.columns.filter((column) => column !== 'projectId' && column !== 'traceId');
  await TRACES.insert(tx, rows)
    .onConflict((conflict) => conflict.columns(['projectId', 'traceId']).doUpdateSet(excluded(facts)))
    .execute();
}

/** Writes back columns of stored spans. As an upsert it goes by the key, whatever the planner's statistics say. */
export async function updateSpans(
  tx: Database,
  projectId: number,
  spans: readonly KeyedSpan[],
  columns: readonly (keyof StoredSpan)[],
): Promise<void> {
  if (!spans.length) return;
  await SPANS.insert(
    tx,
    spans.map((span) => ({ ...span, projectId, instructionsDigest: null, payload: Buffer.alloc(0) })),
  )
    .onConflict((conflict) => conflict.columns(['projectId', 'traceId', 'spanId']).doUpdateSet(excluded(columns)))
    .execute();
}

/** A trace's only span is stored without these, since they are the trace's. It gets them when a second one comes. */
export const PREVIEWS = ['inputPreview', 'outputPreview'] as const;

export const SPAN_SUMMARY_COLUMNS = SpanSummary.keyof().options;

/** Every span of these traces, without payloads. */
export async function readSpans(
  db: Database,
  projectId: number,
  traceIds: readonly string[],
): Promise<Map<string, KeyedSpan[]>> {
  if (!traceIds.length) return new Map();
  const spans = await db
    .selectFrom(rowsOfTraces('spans', projectId, traceIds))
    .select(['traceId', ...SPAN_SUMMARY_COLUMNS, 'reportedCostUsd', 'hourCacheWriteInputTokens', 'fallbackFeature'])
    .execute();
  const byTrace = groupBy(spans, ({ traceId }) => traceId);

  const bare = [...byTrace].flatMap(([traceId, [first, second]]) =>
    !second && (first.inputPreview ?? first.outputPreview) === null ? [traceId] : [],
  );
  if (!bare.length) return byTrace;
  const traces = await db
    .selectFrom(rowsOfTraces('traces', projectId, bare))
    .select(['traceId', ...PREVIEWS])
    .execute();
  for (const trace of traces) Object.assign(byTrace.get(trace.traceId)?.[0] ?? {}, trace);
  return byTrace;
}
