import { z } from 'zod';
import { FeedbackKind, StoredFeedback } from '../feedback/schemas.ts';
import type { JsonObject } from '../lib/json.ts';
import type { Message } from '../lib/messages.ts';
import { PageQuery } from '../lib/paging.ts';
import { AnyJson, AnyObject, Flag, Label, Percentiles, Timestamp, TraceId } from '../lib/schemas.ts';

const text = z.string().nullable();
const quantity = z.number().nullable();

/** Summary fields that a filter matches exactly. */
export const LABEL_FIELDS = [
  'name',
  'feature',
  'promptVersion',
  'model',
  'environment',
  'sessionId',
  'userId',
] as const;
/** Summary fields that a filter bounds, as `minLatencyMs` and `maxLatencyMs` do. Both ends are inclusive. */
export const RANGE_FIELDS = [
  'latencyMs',
  'timeToFirstTokenMs',
  'costUsd',
  'inputTokens',
  'outputTokens',
  'cachedInputTokens',
  'cacheWriteInputTokens',
  'reasoningTokens',
  'spanCount',
  'failedSpans',
  'llmCalls',
  'unpricedCalls',
] as const;
export type RangeField = (typeof RANGE_FIELDS)[number];

export function boundName<End extends 'min' | 'max'>(end: End, field: RangeField): `${End}${Capitalize<RangeField>}` {
  return `${end}${(field.charAt(0).toUpperCase() + field.slice(1)) as Capitalize<RangeField>}`;
}

const optionalFields = <Name extends string, Type extends z.ZodType>(names: readonly Name[], type: Type) =>
  Object.fromEntries(names.map((name) => [name, type.optional()])) as Record<Name, z.ZodOptional<Type>>;
const NumberText = z.string().min(1, 'must be a number').transform(Number).pipe(z.number('must be a number'));

export const TraceFilters = z.strictObject({
  ...optionalFields(LABEL_FIELDS, Label),
  ...optionalFields(
    RANGE_FIELDS.flatMap((field) => [boundName('min', field), boundName('max', field)]),
    NumberText,
  ),
  traceId: TraceId.optional(),
  /** A trace must have each one that is given. */
  tag: z.union([Label.transform((tag) => [tag]), z.array(Label).max(20)]).optional(),
  retrievedId: z.string().min(1).optional(),
  error: Flag.optional(),
  cancelled: Flag.optional(),
  /** Whether it has a prompt version. */
  versioned: Flag.optional(),
  thumb: z.enum(['up', 'down']).optional(),
  feedback: z.enum([...FeedbackKind.options, 'any', 'none']).optional(),
  /** The name of a score. The next three apply to one score, of that name if it is given. */
  score: Label.optional(),
  scoreValue: z.string().optional(),
  minScore: NumberText.optional(),
  maxScore: NumberText.optional(),
  /** How it did in its monitor's deterministic checks. */
  checks: z.enum(['passed', 'failed', 'any', 'none']).optional(),
  /** The name of one of those, such as `outputSchema`. */
  failedCheck: Label.optional(),
  /** A monitor's judge. The next two apply to one verdict, by that judge if it is given. */
  judge: Label.optional(),
  judgeVersion: NumberText.pipe(z.int32()).optional(),
  verdict: z.enum(['pass', 'fail', 'unreadable']).optional(),
  /** One literal phrase. An empty one, as a cleared search box sends, matches everything. */
  q: z.string().trim().max(500).optional(),
  /** Inclusive. */
  from: Timestamp.optional(),
  /** Exclusive. */
  to: Timestamp.optional(),
});
export type TraceFilters = z.infer<typeof TraceFilters>;

export const TraceListQuery = PageQuery.extend(TraceFilters.shape);
export type TraceListQuery = z.infer<typeof TraceListQuery>;

export const MetricsQuery = TraceListQuery.extend({
  groupBy: z.enum(['promptVersion', 'feature', 'model', 'environment']).default('promptVersion'),
});
export type MetricsQuery = z.infer<typeof MetricsQuery>;

export const ExportQuery = TraceFilters.extend({
  format: z.enum(['jsonl', 'csv']).default('jsonl'),
  /** For JSONL: whether each line also holds every span, with its content. */
  spans: Flag.default('false'),
  project: z.string().optional(),
}).refine(({ format, spans }) => format === 'jsonl' || spans === 'false', {
  path: ['spans'],
  error: 'needs format=jsonl, since a CSV file has one row for each trace',
});
export type ExportQuery = z.infer<typeof ExportQuery>;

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
  cacheWriteInputTokens: quantity,
  reasoningTokens: quantity,
  costUsd: quantity,
  error: text,
  cancelled: z.boolean(),
  inputPreview: text,
  outputPreview: text,
};

const retrievedIds = z.array(z.string()).nullable();
const content = { input: AnyJson, output: AnyJson, metadata: AnyObject.nullable(), variables: AnyObject.nullable() };

export const SpanKind = z.enum(['llm', 'embedding', 'tool', 'retrieval', 'agent', 'other']);
export type SpanKind = z.infer<typeof SpanKind>;

export const SpanSummary = z.object({
  spanId: z.string(),
  parentSpanId: text,
  kind: SpanKind,
  ...facts,
  provider: text,
  retrievedIds,
});
export type SpanSummary = z.infer<typeof SpanSummary>;

/** A span's row, without its payload. */
export interface StoredSpan extends SpanSummary {
  /** What the sender says the call cost. It comes before any price. */
  reportedCostUsd: number | null;
  /** The part of the cache writes that is kept for an hour, at a higher price. */
  hourCacheWriteInputTokens: number | null;
  /** A convention's own name for the work. It counts only where no span of the trace names a feature. */
  fallbackFeature: string | null;
}

export const RetrievedDocument = z.object({ id: text, content: AnyJson, score: quantity, metadata: AnyJson });
export type RetrievedDocument = z.infer<typeof RetrievedDocument>;

export const SpanDetail = SpanSummary.extend({
  ...content,
  documents: z.array(RetrievedDocument).nullable(),
  /** Those that Goldtrace did not turn into a field. */
  attributes: AnyObject,
  /** The attributes of the process that sent the span, and the name of the library. */
  resource: AnyObject,
  /** Span events and log records, as `{name, timestamp, attributes, body?}`. */
  events: z.array(AnyObject),
});
export type SpanDetail = z.infer<typeof SpanDetail>;

/** What is stored apart from a span's facts. Absent parts are left out. */
export type SpanPayload = Partial<Omit<SpanDetail, keyof SpanSummary>>;

/** A piece of a span's content that travels in a request of its own. */
export interface Supplement {
  input?: Message[];
  output?: Message[];
  event?: JsonObject;
  media?: { id: string; base64: string };
}

export const TraceSummary = z.object({
  traceId: z.string(),
  ...facts,
  spanCount: z.int(),
  /** Spans of any kind that failed. `error` tells of model calls only. */
  failedSpans: z.int(),
  llmCalls: z.int(),
  /** Model calls that `costUsd` leaves out, because their price or their token counts are unknown. */
  unpricedCalls: z.int(),
  /** How many users currently hold each thumb. */
  thumbsUp: z.int(),
  thumbsDown: z.int(),
});
export type TraceSummary = z.infer<typeof TraceSummary>;

export const TreeSpan = SpanSummary.extend({
  /** Its tokens and cost are in the trace's. False for a span that repeats those of a call inside it. */
  counted: z.boolean(),
});
export type TreeSpan = z.infer<typeof TreeSpan>;

export const TraceDetail = TraceSummary.extend({
  ...content,
  retrievedIds,
  spans: z.array(TreeSpan),
  feedback: z.array(StoredFeedback),
});
export type TraceDetail = z.infer<typeof TraceDetail>;

/** A page of these holds content, so it is short. */
export const TurnsQuery = PageQuery.extend({ limit: z.coerce.number().int().min(1).max(100).default(20) });

export const SessionTurn = TraceSummary.extend({
  input: AnyJson,
  output: AnyJson,
  feedback: z.array(StoredFeedback),
  /** Only those that the feedback names. */
  spans: z.array(SpanSummary.pick({ spanId: true, name: true })),
});
export type SessionTurn = z.infer<typeof SessionTurn>;

const totals = {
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
};

export const MetricsRow = z.object({ key: text, ...totals });
export type MetricsRow = z.infer<typeof MetricsRow>;

const activity = { ...totals, firstAt: z.string(), lastAt: z.string(), inputPreview: text };

/** `userId` and `inputPreview` are those of the session's first trace that has one. */
export const SessionSummary = z.object({ sessionId: z.string(), userId: text, ...activity });
export type SessionSummary = z.infer<typeof SessionSummary>;

export const UserSummary = z
  .object({ userId: z.string(), sessions: z.int(), ...activity })
  .omit({ inputPreview: true });
export type UserSummary = z.infer<typeof UserSummary>;

export const UserParams = z.object({ userId: Label });
