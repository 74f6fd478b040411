import { z } from 'zod';

import { AnyJson, AnyObject, ForeignId, Label, rounded, Tags, Timestamp, TraceId } from '../lib/schemas.ts';
import { DAY_MS } from '../lib/time.ts';

const YEAR_MS = 365 * DAY_MS;

const Tokens = z.int().min(0).max(1e10);
const CostUsd = z.preprocess(rounded, z.number().min(0).max(1e6));
const DurationMs = z.preprocess(rounded, z.number().min(0).max(YEAR_MS));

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
    cacheWriteInputTokens: Tokens.nullish(),
    /** The part of those that is kept for an hour. */
    hourCacheWriteInputTokens: Tokens.nullish(),
    reasoningTokens: Tokens.nullish(),
    costUsd: CostUsd.nullish(),
    retrievedIds: z.array(z.string()).nullish(),
    timeToFirstTokenMs: DurationMs.nullish(),
    error: z.string().nullish(),
    timestamp: Timestamp.nullish(),
    sessionId: ForeignId.nullish(),
    userId: ForeignId.nullish(),
    environment: Label.nullish(),
    tags: Tags.nullish(),
    metadata: AnyObject.nullish(),
    variables: AnyObject.nullish(),
  })
  .catchall(AnyJson);
export type LlmTrace = z.infer<typeof LlmTrace>;
