import type { Project } from '../access/principal.ts';
import type { Json, JsonObject } from '../lib/json.ts';
import { previewOf } from '../lib/messages.ts';
import { costOfSpan, type SpanKey, type SpanRow } from '../traces/rows.ts';
import type { SpanPayload, StoredSpan, Supplement } from '../traces/schemas.ts';
import { type Redactor, redactorOf } from './redaction/redactor.ts';

type Previews = Pick<StoredSpan, 'inputPreview' | 'outputPreview'>;

/** What every decoder produces. */
export interface IncomingSpan extends Omit<StoredSpan, 'costUsd' | keyof Previews>, SpanKey {
  payload: SpanPayload;
}

export interface IncomingSupplement extends SpanKey {
  /** The same for a resend. */
  id: string;
  timestamp: string;
  content: Supplement;
}

export function previewsOf({ input, output }: SpanPayload): Previews {
  return { inputPreview: previewOf(input, 'user'), outputPreview: previewOf(output, 'assistant') };
}

/** The names of the fields are ours, so no project's pattern may change them. */
function redactFields<Fields extends object>(redactor: Redactor, fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, redactor.value(value as Json)]),
  ) as Fields;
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

/** Redacts first, so that nothing is ever derived from what must not be kept. */
export function toSpanRow(project: Project, span: IncomingSpan): SpanRow {
  const redactor = redactorOf(project);
  const redact = (text: string | null): string | null => text && redactor.text(text);
  const { documents, resource, ...content } = span.payload;
  const payload: SpanPayload = redactFields(redactor, content);
  if (documents) payload.documents = documents.map((document) => redactFields(redactor, document));
  if (resource) payload.resource = redactResource(redactor, resource);

  const row: SpanRow = {
    ...span,
    projectId: project.id,
    inputTokens: including(span.inputTokens, (span.cachedInputTokens ?? 0) + (span.cacheWriteInputTokens ?? 0)),
    outputTokens: including(span.outputTokens, span.reasoningTokens ?? 0),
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
    ...previewsOf(payload),
    payload,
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
