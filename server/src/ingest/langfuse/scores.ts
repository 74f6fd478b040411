import { z } from 'zod';
import { FeedbackEvent } from '../../feedback/schemas.ts';
import { isJsonObject, type Json, type JsonObject } from '../../lib/json.ts';

function toEvent(score: JsonObject, sentAt?: Json): JsonObject {
  const { id, name, value, dataType, comment, traceId, sessionId, observationId, metadata, timestamp = sentAt } = score;
  const event = {
    kind: 'score',
    id,
    name,
    // A boolean travels as 1 or 0.
    value: dataType === 'BOOLEAN' && typeof value === 'number' ? value !== 0 : value,
    comment,
    traceId,
    sessionId,
    spanId: observationId,
    metadata: metadata == null || isJsonObject(metadata) ? metadata : { value: metadata },
    timestamp,
  };
  return Object.fromEntries(Object.entries(event).filter(([, part]) => part !== undefined)) as JsonObject;
}

export const Score = z.preprocess((score) => (isJsonObject(score) ? toEvent(score) : score), FeedbackEvent);

const ONLY_SCORES =
  "only score-create events are taken here. Send traces through OpenTelemetry, as Langfuse's SDKs do from version 4 for JavaScript and 3 for Python";

/** One entry of the `batch` that `/api/public/ingestion` takes. */
export const IngestionEvent = z
  .object({
    type: z.literal('score-create', ONLY_SCORES),
    timestamp: z.string().optional(),
    body: z.custom<JsonObject>(isJsonObject, 'must be an object'),
  })
  .transform(({ body, timestamp }): unknown => toEvent(body, timestamp))
  .pipe(FeedbackEvent);

export const Ingestion = z.object({ batch: z.array(z.looseObject({ id: z.string().optional() })) });
