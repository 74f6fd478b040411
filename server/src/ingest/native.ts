import type { JsonObject } from '../lib/json.ts';
import { arrivalTime } from '../lib/time.ts';
import { LlmTrace } from './schemas.ts';
import type { IncomingSpan } from './span.ts';

/** The one span of an LlmTrace has this id, which is what makes a resend count once. */
export const NATIVE_SPAN_ID = '0000000000000001';

export function spanOfLlmTrace(trace: LlmTrace): IncomingSpan {
  const { input, output, metadata, variables } = trace;
  const extra = Object.entries(trace).filter(([field]) => !Object.hasOwn(LlmTrace.shape, field));
  return {
    traceId: trace.traceId,
    spanId: NATIVE_SPAN_ID,
    parentSpanId: null,
    kind: 'llm',
    name: trace.feature,
    timestamp: trace.timestamp ?? arrivalTime(),
    latencyMs: trace.latencyMs,
    timeToFirstTokenMs: trace.timeToFirstTokenMs ?? null,
    feature: trace.feature,
    promptVersion: trace.promptVersion,
    model: trace.model,
    environment: trace.environment ?? null,
    sessionId: trace.sessionId ?? null,
    userId: trace.userId ?? null,
    tags: trace.tags ?? [],
    inputTokens: trace.inputTokens ?? null,
    outputTokens: trace.outputTokens ?? null,
    cachedInputTokens: trace.cachedInputTokens ?? null,
    cacheWriteInputTokens: trace.cacheWriteInputTokens ?? null,
    hourCacheWriteInputTokens: trace.hourCacheWriteInputTokens ?? null,
    reasoningTokens: trace.reasoningTokens ?? null,
    reportedCostUsd: trace.costUsd ?? null,
    provider: null,
    fallbackFeature: null,
    retrievedIds: trace.retrievedIds ?? null,
    error: trace.error || null,
    cancelled: false,
    payload: {
      input,
      output,
      ...(metadata && { metadata }),
      ...(variables && { variables }),
      ...(extra.length > 0 && { attributes: Object.fromEntries(extra) as JsonObject }),
    },
  };
}
