import { compareText, sumKnown } from '../lib/collections.ts';
import { toMicros } from '../lib/time.ts';
import type { SpanSummary, TraceSummary } from './schemas.ts';

export type TraceFacts = Omit<TraceSummary, 'traceId' | 'thumbsUp' | 'thumbsDown'>;

export interface Outline {
  /** By start, and by id within one start, so that the order of arrival leaves no mark. */
  spans: SpanSummary[];
  /** Real calls of a model. */
  calls: SpanSummary[];
  /** The spans that speak for the trace, the best first. */
  speakers: SpanSummary[];
  inputSpan: SpanSummary;
  outputSpan: SpanSummary;
}

export function isModelSpan({ kind }: Pick<SpanSummary, 'kind'>): boolean {
  return kind === 'llm' || kind === 'embedding';
}

export function outline(unordered: readonly SpanSummary[]): Outline {
  const spans = unordered
    .map((span) => ({ span, start: unordered.length > 1 ? toMicros(span.timestamp) : 0 }))
    .sort((a, b) => a.start - b.start || compareText(a.span.spanId, b.span.spanId))
    .map(({ span }) => span);
  const [first] = spans;
  if (!first) throw new Error('A trace has at least one span.');

  // A model span around another of its kind is the same call, seen by two libraries.
  const modelSpans = spans.filter(isModelSpan);
  const wrappers = new Set(modelSpans.map(({ kind, parentSpanId }) => `${kind} ${parentSpanId}`));
  const calls = modelSpans.filter(({ kind, spanId }) => !wrappers.has(`${kind} ${spanId}`));
  const chats = calls.filter(({ kind }) => kind === 'llm');
  const roots = spans.filter(({ parentSpanId }) => parentSpanId === null);

  // The last chat gave the answer that the user rated, so its prompt version is the trace's.
  // The rounds of a tool loop may each be a root.
  const speakers = [...roots.toReversed(), ...chats.toReversed(), ...spans];
  return {
    spans,
    calls,
    speakers,
    inputSpan: [...roots, ...chats, ...spans].find((span) => span.inputPreview !== null) ?? first,
    outputSpan: speakers.find((span) => span.outputPreview !== null) ?? first,
  };
}

function extentMs(spans: readonly SpanSummary[], start: string): number {
  const origin = toMicros(start);
  return spans.reduce((end, span) => Math.max(end, (toMicros(span.timestamp) - origin) / 1000 + span.latencyMs), 0);
}

/** A trace's summary is a function of its spans alone. Tokens and cost count real model calls only. */
export function summarise({ spans, calls, speakers, inputSpan, outputSpan }: Outline): TraceFacts {
  const known = <Field extends keyof SpanSummary>(field: Field, among = speakers): SpanSummary[Field] | null =>
    among.find((span) => span[field] !== null)?.[field] ?? null;
  const total = (
    field: 'inputTokens' | 'outputTokens' | 'cachedInputTokens' | 'reasoningTokens' | 'costUsd',
  ): number | null => sumKnown(calls.map((call) => call[field]));
  const { timestamp, latencyMs } = spans[0] ?? inputSpan;
  const answering = speakers.filter(isModelSpan);

  return {
    name: known('name') ?? '',
    timestamp,
    latencyMs: spans.length > 1 ? extentMs(spans, timestamp) : latencyMs,
    timeToFirstTokenMs: known('timeToFirstTokenMs', answering),
    feature: known('feature'),
    promptVersion: known('promptVersion'),
    model: known('model', answering),
    environment: known('environment'),
    sessionId: known('sessionId'),
    userId: known('userId'),
    tags: [...new Set(spans.flatMap(({ tags }) => tags))],
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    cachedInputTokens: total('cachedInputTokens'),
    reasoningTokens: total('reasoningTokens'),
    costUsd: total('costUsd'),
    error: known('error', calls),
    cancelled: calls.some(({ cancelled }) => cancelled),
    inputPreview: inputSpan.inputPreview,
    outputPreview: outputSpan.outputPreview,
    spanCount: spans.length,
    llmCalls: calls.length,
    unpricedCalls: calls.filter(({ costUsd }) => costUsd === null).length,
  };
}
