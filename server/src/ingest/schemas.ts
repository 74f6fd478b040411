import { z } from 'zod';
import { ExactNumber } from '../lib/json.ts';
import { AnyJson, AnyObject, Label, Tags, Timestamp, TraceId } from '../lib/schemas.ts';

const YEAR_MS = 365 * 24 * 3600 * 1000;

export const Tokens = z.int().min(0).max(1e10);
// Some languages print a duration with more digits than a double has. Rounding those loses nothing.
export const DurationMs = z.preprocess(
  (value) => (value instanceof ExactNumber ? Number(value.digits) : value),
  z.number().min(0).max(YEAR_MS),
);

/** A trace of one model call. Fields beyond these are kept as attributes of its span. */
export const LlmTrace = z
  .object({
    traceId: TraceId,
    feature: Label,
    promptVersion: Label,
    model: Label,
    input: AnyJson,
    output: AnyJson,
    latencyMs: DurationMs,
    inputTokens: Tokens.nullish(),
    outputTokens: Tokens.nullish(),
    cachedInputTokens: Tokens.nullish(),
    reasoningTokens: Tokens.nullish(),
    retrievedIds: z.array(z.string()).nullish(),
    timeToFirstTokenMs: DurationMs.nullish(),
    error: z.string().nullish(),
    timestamp: Timestamp.nullish(),
    sessionId: Label.nullish(),
    userId: Label.nullish(),
    environment: Label.nullish(),
    tags: Tags.nullish(),
    metadata: AnyObject.nullish(),
    variables: AnyObject.nullish(),
  })
  .catchall(AnyJson);
export type LlmTrace = z.infer<typeof LlmTrace>;
