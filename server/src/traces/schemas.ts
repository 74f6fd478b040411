import { z } from 'zod';
import { StoredFeedback } from '../feedback/schemas.ts';
import { PageQuery } from '../lib/paging.ts';
import { AnyJson, AnyObject, Label, Percentiles, Timestamp, TraceId } from '../lib/schemas.ts';

const text = z.string().nullable();
const quantity = z.number().nullable();

export const TraceFilters = z.strictObject({
  feature: Label.optional(),
  promptVersion: Label.optional(),
  model: Label.optional(),
  sessionId: Label.optional(),
  userId: Label.optional(),
  thumb: z.enum(['up', 'down']).optional(),
  error: z.enum(['true', 'false']).optional(),
  /** Inclusive. */
  from: Timestamp.optional(),
  /** Exclusive. */
  to: Timestamp.optional(),
});
export type TraceFilters = z.infer<typeof TraceFilters>;

export const TraceListQuery = PageQuery.extend(TraceFilters.shape);
export type TraceListQuery = z.infer<typeof TraceListQuery>;

export const MetricsQuery = TraceListQuery.extend({
  groupBy: z.enum(['promptVersion', 'feature', 'model']).default('promptVersion'),
});
export type MetricsQuery = z.infer<typeof MetricsQuery>;

export const TraceParams = z.object({ traceId: TraceId });
export const SpanParams = TraceParams.extend({ spanId: z.string() });

/** What a span and a whole trace both report. Unknown is null, never 0. */
const facts = {
  name: z.string(),
  timestamp: z.string(),
  latencyMs: z.number(),
  timeToFirstTokenMs: quantity,
  feature: text,
  promptVersion: text,
  model: text,
  environment: text,
  sessionId: text,
  userId: text,
  tags: z.array(z.string()),
  inputTokens: quantity,
  outputTokens: quantity,
  cachedInputTokens: quantity,
  reasoningTokens: quantity,
  costUsd: quantity,
  error: text,
  cancelled: z.boolean(),
  inputPreview: text,
  outputPreview: text,
};

const content = {
  input: AnyJson,
  output: AnyJson,
  retrievedIds: z.array(z.string()).nullable(),
  metadata: AnyObject.nullable(),
  variables: AnyObject.nullable(),
};

export const SpanKind = z.enum(['llm', 'embedding', 'tool', 'retrieval', 'agent', 'other']);
export type SpanKind = z.infer<typeof SpanKind>;

export const SpanSummary = z.object({ spanId: z.string(), parentSpanId: text, kind: SpanKind, ...facts });
export type SpanSummary = z.infer<typeof SpanSummary>;

export const SpanDetail = SpanSummary.extend({ ...content, attributes: AnyObject, events: z.array(AnyObject) });
export type SpanDetail = z.infer<typeof SpanDetail>;

/** What is stored apart from a span's facts. Absent parts are left out. */
export type SpanPayload = Partial<Omit<SpanDetail, keyof SpanSummary>>;

export const TraceSummary = z.object({
  traceId: z.string(),
  ...facts,
  spanCount: z.int(),
  llmCalls: z.int(),
  /** Model calls that `costUsd` leaves out, because their price or their token counts are unknown. */
  unpricedCalls: z.int(),
  /** How many users currently hold each thumb. */
  thumbsUp: z.int(),
  thumbsDown: z.int(),
});
export type TraceSummary = z.infer<typeof TraceSummary>;

export const TraceDetail = TraceSummary.extend({
  ...content,
  spans: z.array(SpanSummary),
  feedback: z.array(StoredFeedback),
});
export type TraceDetail = z.infer<typeof TraceDetail>;

export const MetricsRow = z.object({
  key: text,
  traces: z.int(),
  /** These three count traces, so each agrees with the filtered list. */
  errors: z.int(),
  thumbsUp: z.int(),
  thumbsDown: z.int(),
  inputTokens: quantity,
  outputTokens: quantity,
  costUsd: quantity,
  unpricedCalls: z.int(),
  latencyMs: Percentiles,
});
export type MetricsRow = z.infer<typeof MetricsRow>;
