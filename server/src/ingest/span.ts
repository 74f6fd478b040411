import type { Project } from '../access/principal.ts';
import { costUsdOf } from '../engine/prices.ts';
import { previewOf } from '../lib/messages.ts';
import type { SpanPayload, SpanSummary } from '../traces/schemas.ts';
import { isModelSpan } from '../traces/summary.ts';
import { Redactor } from './redaction/redactor.ts';

type Derived = 'costUsd' | 'inputPreview' | 'outputPreview';

/** What every decoder produces. */
export interface IncomingSpan extends Omit<SpanSummary, Derived> {
  traceId: string;
  provider?: string | undefined;
  cacheWriteTokens?: number | null;
  payload: SpanPayload;
}

export interface SpanRow extends SpanSummary {
  projectId: number;
  traceId: string;
  payload: SpanPayload;
}

/** Redacts first, so that nothing is ever derived from what must not be kept. */
export function toSpanRow(project: Project, span: IncomingSpan): SpanRow {
  const redactor = new Redactor(project);
  const redact = (text: string | null): string | null => text && redactor.text(text);
  const payload = redactor.value(span.payload);
  // An embedding has no output to count.
  const call = span.kind === 'embedding' ? { ...span, outputTokens: span.outputTokens ?? 0 } : span;
  return {
    projectId: project.id,
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    kind: span.kind,
    timestamp: span.timestamp,
    latencyMs: span.latencyMs,
    timeToFirstTokenMs: span.timeToFirstTokenMs,
    inputTokens: span.inputTokens,
    outputTokens: span.outputTokens,
    cachedInputTokens: span.cachedInputTokens,
    reasoningTokens: span.reasoningTokens,
    cancelled: span.cancelled,
    costUsd: isModelSpan(span) ? costUsdOf(call) : null,
    name: redactor.text(span.name),
    feature: redact(span.feature),
    promptVersion: redact(span.promptVersion),
    model: redact(span.model),
    environment: redact(span.environment),
    sessionId: redact(span.sessionId),
    userId: redact(span.userId),
    tags: span.tags.map(redactor.text),
    error: redact(span.error),
    inputPreview: previewOf(payload.input, 'user'),
    outputPreview: previewOf(payload.output, 'assistant'),
    payload,
  };
}
