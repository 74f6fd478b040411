import type { Json, JsonObject } from '../../lib/json.ts';
import type { RetrievedDocument, SpanKind } from '../../traces/schemas.ts';
import type { Attributes } from './attributes.ts';
import type { OtlpSpan } from './decode.ts';

/** What a convention may know of a span. Token totals include their cached and reasoning shares. */
export interface Facts {
  kind: SpanKind;
  model: string;
  provider: string;
  feature: string;
  fallbackFeature: string;
  promptVersion: string;
  environment: string;
  sessionId: string;
  userId: string;
  tags: string[];
  inputTokens: number;
  outputTokens: number;
  cachedInputTokens: number;
  cacheWriteInputTokens: number;
  hourCacheWriteInputTokens: number;
  reasoningTokens: number;
  reportedCostUsd: number;
  timeToFirstTokenMs: number;
  error: string;
  cancelled: boolean;
  input: Json;
  /** A system prompt that is sent apart from the other messages. */
  instructions: Json;
  output: Json;
  documents: RetrievedDocument[];
  retrievedIds: string[];
  variables: JsonObject;
  /** What all conventions have of this is merged. */
  metadata: JsonObject;
}

export interface SpanContext extends Pick<OtlpSpan, 'name' | 'timestamp' | 'events' | 'failure' | 'resource'> {
  /** Each is known once the fact of that name has been read. */
  kind: SpanKind;
  metadata: JsonObject;
  error: string | null;
}

/** For each fact, the first convention that knows it wins. The others are not asked, so their attributes stay. */
export type Convention = {
  [Fact in keyof Facts]?: (attributes: Attributes, span: SpanContext) => Facts[Fact] | null | undefined;
} & { applies(attributes: Attributes, span: SpanContext): boolean };

export function kindsBy(names: Partial<Record<SpanKind, string[]>>): (name: Json | undefined) => SpanKind | undefined {
  const kinds = new Map(Object.entries(names).flatMap(([kind, own]) => own.map((name) => [name, kind as SpanKind])));
  return (name) => (typeof name === 'string' ? kinds.get(name.toLowerCase()) : undefined);
}
