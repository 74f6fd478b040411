import type { Project } from '../access/principal.ts';
import { type JsonObject, stringifyJson } from '../lib/json.ts';
import { previewsOf } from '../traces/contents.ts';
import { splitInstructions } from '../traces/instructions.ts';
import { costOfSpan, type PREVIEWS, type SpanKey, type SpanRow } from '../traces/rows.ts';
import type { SpanPayload, StoredSpan, Supplement } from '../traces/schemas.ts';
import { type Redactor, redactorOf } from './redaction/redactor.ts';

/** What every decoder produces. */
export interface IncomingSpan extends Omit<StoredSpan, 'costUsd' | (typeof PREVIEWS)[number]>, SpanKey {
  payload: SpanPayload;
}

/** Its payload is JSON text. */
export type UnpackedRow = Omit<SpanRow, 'payload'> & { payload: string };

export interface IncomingSupplement extends SpanKey {
  /** The same for a resend. */
  id: string;
  timestamp: string;
  content: Supplement;
}

/** The names of the fields are ours, so no project's pattern may change them. */
function redactFields<Fields extends object>(redactor: Redactor, fields: Fields): Fields {
  const redacted = {} as Fields;
  for (const name in fields) redacted[name] = redactor.value(fields[name]);
  return redacted;
}

const redactedResources = new WeakMap<JsonObject, JsonObject>();

/** The spans of one request share theirs. */
function redactResource(redactor: Redactor, resource: JsonObject): JsonObject {
  const redacted = redactedResources.get(resource) ?? redactor.value(resource);
  redactedResources.set(resource, redacted);
  return redacted;
}

/** A share cannot exceed its whole. Where it does, the sender counts it apart, as Anthropic does for its cache. */
const including = (whole: number | null, share: number): number | null =>
  whole !== null && share > whole ? whole + share : whole;

function redactPayload(redactor: Redactor, given: SpanPayload): SpanPayload {
  const payload: Record<string, unknown> = {};
  for (const name in given) {
    if (name === 'documents') payload[name] = given.documents?.map((document) => redactFields(redactor, document));
    else if (name === 'resource') payload[name] = given.resource && redactResource(redactor, given.resource);
    else payload[name] = redactor.value(given[name as keyof SpanPayload]);
  }
  return payload;
}

/** Redacts first, so that nothing is ever derived from what must not be kept. */
export function toSpanRow(project: Project, span: IncomingSpan): UnpackedRow {
  const redactor = redactorOf(project);
  const redact = (text: string | null): string | null => text && redactor.text(text);
  const payload = redactPayload(redactor, span.payload);
  const { inputPreview, outputPreview } = previewsOf(payload);
  const { rest, instructions } = splitInstructions(payload);

  // Each field is named, since a spread that gains fields is many times slower.
  const row: UnpackedRow = {
    projectId: project.id,
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    kind: span.kind,
    timestamp: span.timestamp,
    latencyMs: span.latencyMs,
    timeToFirstTokenMs: span.timeToFirstTokenMs,
    cancelled: span.cancelled,
    inputTokens: including(span.inputTokens, (span.cachedInputTokens ?? 0) + (span.cacheWriteInputTokens ?? 0)),
    outputTokens: including(span.outputTokens, span.reasoningTokens ?? 0),
    cachedInputTokens: span.cachedInputTokens,
    cacheWriteInputTokens: span.cacheWriteInputTokens,
    hourCacheWriteInputTokens: span.hourCacheWriteInputTokens,
    reasoningTokens: span.reasoningTokens,
    reportedCostUsd: span.reportedCostUsd,
    costUsd: null,
    name: redactor.text(span.name),
    feature: redact(span.feature),
    fallbackFeature: redact(span.fallbackFeature),
    promptVersion: redact(span.promptVersion),
    model: redact(span.model),
    provider: redact(span.provider),
    environment: redact(span.environment),
    sessionId: span.sessionId && redactor.id(span.sessionId),
    userId: span.userId && redactor.id(span.userId),
    tags: span.tags.map(redactor.text),
    retrievedIds: span.retrievedIds?.map(redactor.text) ?? null,
    error: redact(span.error),
    inputPreview,
    outputPreview,
    instructions,
    instructionsDigest: instructions?.digest ?? null,
    payload: stringifyJson(rest),
  };
  row.costUsd = costOfSpan(row, project.settings.prices);
  return row;
}

export function redactSupplement(project: Project, { media, ...content }: Supplement): Supplement {
  const redactor = redactorOf(project);
  return {
    ...redactFields(redactor, content),
    ...(media && { media: { ...media, base64: redactor.file(media.base64) } }),
  };
}
