import { sumKnown } from '../lib/collections.ts';
import { truncate } from '../lib/text.ts';
import { toMicros } from '../lib/time.ts';
import { isModelSpan, type Outline } from './outline.ts';
import type { StoredSpan, TraceSummary } from './schemas.ts';

export type TraceFacts = Omit<TraceSummary, 'traceId' | 'thumbsUp' | 'thumbsDown'>;
type Summed = Extract<keyof StoredSpan, `${string}Tokens` | 'costUsd'>;

const MAX_FEATURE_LENGTH = 256;

function extentMs(spans: readonly StoredSpan[], start: string): number {
  const origin = toMicros(start);
  return spans.reduce((end, span) => Math.max(end, (toMicros(span.timestamp) - origin) / 1000 + span.latencyMs), 0);
}

/** A trace's summary is a function of its spans alone. Tokens and cost count real model calls only. */
export function summarise(shape: Outline): TraceFacts {
  const { spans, calls, counted, speakers, top } = shape;
  const known = <Field extends keyof StoredSpan>(field: Field, among = speakers): StoredSpan[Field] | null =>
    among.find((span) => span[field] !== null)?.[field] ?? null;
  const total = (field: Summed): number | null => sumKnown(counted.map((span) => span[field]));
  const { timestamp, latencyMs } = spans[0] ?? top;
  const modelSpans = speakers.filter(isModelSpan);
  const chats = modelSpans.filter(({ kind }) => kind === 'llm');
  // The app named its outermost span. A library names a model call after the model.
  const workName = !isModelSpan(top) && top.parentSpanId === null && truncate(top.name, MAX_FEATURE_LENGTH);

  return {
    name: top.name,
    timestamp,
    latencyMs: spans.length > 1 ? extentMs(spans, timestamp) : latencyMs,
    timeToFirstTokenMs: known('timeToFirstTokenMs', modelSpans),
    feature: known('feature') ?? known('fallbackFeature') ?? (workName || null),
    promptVersion: known('promptVersion'),
    model: known('model', chats) ?? known('model', modelSpans),
    environment: known('environment'),
    sessionId: known('sessionId'),
    userId: known('userId'),
    tags: [...new Set(spans.flatMap(({ tags }) => tags))],
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    cachedInputTokens: total('cachedInputTokens'),
    cacheWriteInputTokens: total('cacheWriteInputTokens'),
    reasoningTokens: total('reasoningTokens'),
    costUsd: total('costUsd'),
    error: known('error', calls) ?? known('error', modelSpans),
    cancelled: spans.some(({ cancelled }) => cancelled),
    inputPreview: shape.inputSpan.inputPreview,
    outputPreview: shape.outputSpan.outputPreview,
    spanCount: spans.length,
    failedSpans: spans.filter(({ error }) => error !== null).length,
    llmCalls: calls.length,
    unpricedCalls: shape.unmeasuredCalls + counted.filter(({ costUsd }) => costUsd === null).length,
  };
}
