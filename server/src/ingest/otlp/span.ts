import { isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';
import { isModelSpan } from '../../traces/outline.ts';
import type { SpanPayload } from '../../traces/schemas.ts';
import type { IncomingSpan } from '../span.ts';
import { Attributes } from './attributes.ts';
import { chatInput, chatOutput, isRanking, retrieved, retrievedIdsOf } from './content.ts';
import type { Convention, Facts, SpanContext } from './convention.ts';
import { aiSdk } from './conventions/ai-sdk.ts';
import { common } from './conventions/common.ts';
import { genAi } from './conventions/gen-ai.ts';
import { genAiEvents } from './conventions/gen-ai-events.ts';
import { genAiFlattened } from './conventions/gen-ai-flattened.ts';
import { goldtrace } from './conventions/goldtrace.ts';
import { langfuse } from './conventions/langfuse.ts';
import { openInference } from './conventions/openinference.ts';
import { openLlmetry } from './conventions/openllmetry.ts';
import type { OtlpSpan } from './decode.ts';

/** The more specific first: several of them also write some GenAI attributes, with a meaning of their own. */
const CONVENTIONS: readonly Convention[] = [
  goldtrace,
  langfuse,
  openInference,
  aiSdk,
  openLlmetry,
  genAi,
  genAiEvents,
  genAiFlattened,
  common,
];

const hasKeys = (value: JsonObject | null): boolean => value !== null && Object.keys(value).length > 0;

/** Applies every convention that the span uses. */
export function readSpan(otlp: OtlpSpan): IncomingSpan {
  const { name, timestamp, events, failure, resource } = otlp;
  const attributes = new Attributes(otlp.attributes, resource);
  const span: SpanContext = { name, timestamp, events, failure, resource, kind: 'other', metadata: {}, error: null };
  const conventions = CONVENTIONS.filter((convention) => convention.applies(attributes, span));
  function read<Fact extends keyof Facts>(fact: Fact): Facts[Fact] | null {
    for (const convention of conventions) {
      const value = convention[fact]?.(attributes, span) as Facts[Fact] | null | undefined;
      if (value != null) return value;
    }
    return null;
  }

  span.metadata = conventions.reduceRight((all: JsonObject, convention) => {
    const own = convention.metadata?.(attributes, span);
    return own ? { ...all, ...own } : all;
  }, {});
  span.kind = read('kind') ?? 'other';
  // Other spans repeat the model and the usage of the calls inside them. There they stay attributes.
  const ofCall: typeof read = isModelSpan(span) ? read : () => null;
  const model = ofCall('model');
  // Some libraries have one type for every call of a model.
  if (span.kind === 'llm' && model && /embed/i.test(model)) span.kind = 'embedding';

  const isChat = span.kind === 'llm';
  let input: Json = read('input');
  const instructions = read('instructions');
  if (isChat || instructions !== null) {
    const chat = chatInput(input, instructions);
    if (isJsonObject(chat.parameters)) attributes.keep('request', chat.parameters);
    input = chat.input;
  }
  const output = isChat ? chatOutput(read('output')) : read('output');
  const listed = read('documents') ?? undefined;
  const documents = span.kind === 'retrieval' || (!isChat && isRanking(output)) ? retrieved(listed, output) : listed;
  span.error = read('error');
  const cancelled = read('cancelled') ?? false;
  const payload: SpanPayload = { input, output };
  const incoming: IncomingSpan = {
    traceId: otlp.traceId,
    spanId: otlp.spanId,
    parentSpanId: otlp.parentSpanId,
    name,
    timestamp,
    latencyMs: otlp.latencyMs,
    payload,
    kind: span.kind,
    model,
    provider: ofCall('provider'),
    feature: read('feature'),
    fallbackFeature: read('fallbackFeature'),
    promptVersion: read('promptVersion'),
    environment: read('environment'),
    sessionId: read('sessionId'),
    userId: read('userId'),
    tags: read('tags') ?? [],
    inputTokens: ofCall('inputTokens'),
    outputTokens: ofCall('outputTokens'),
    cachedInputTokens: ofCall('cachedInputTokens'),
    cacheWriteInputTokens: ofCall('cacheWriteInputTokens'),
    hourCacheWriteInputTokens: ofCall('hourCacheWriteInputTokens'),
    reasoningTokens: ofCall('reasoningTokens'),
    // Libraries write a zero where they do not know.
    reportedCostUsd: ofCall('reportedCostUsd') || null,
    timeToFirstTokenMs: ofCall('timeToFirstTokenMs'),
    // Whoever stops a generation has not met an error.
    error: cancelled ? null : span.error,
    cancelled,
    retrievedIds: read('retrievedIds') ?? retrievedIdsOf(documents),
  };
  const variables = read('variables');
  const rest = attributes.rest();
  if (documents) payload.documents = documents;
  if (hasKeys(span.metadata)) payload.metadata = span.metadata;
  if (hasKeys(variables)) payload.variables = variables;
  if (span.events.length) payload.events = span.events;
  if (hasKeys(rest)) payload.attributes = rest;
  if (hasKeys(resource)) payload.resource = resource;
  return incoming;
}
