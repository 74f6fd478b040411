import type { ScopeOptions, TraceOptions } from '../options.ts';
import type { Usage } from '../tracing/usage.ts';

/** What a step does. Only `llm` and `embedding` count as model calls, with tokens and cost. */
export type SpanKind = 'llm' | 'embedding' | 'tool' | 'retrieval' | 'agent' | 'other';

/** A passage that a retrieval step found. */
export interface RetrievedDocument {
  id: string | number;
  content?: string | undefined;
  score?: number | undefined;
  metadata?: Record<string, unknown> | undefined;
}

/** What can be said about a span, when it starts or later. Values are copied at once. */
export interface SpanFields extends TraceOptions {
  /** Text or any JSON, such as messages. */
  input?: unknown;
  /** Text or any JSON. Takes the place of the function's result. */
  output?: unknown;
  model?: string | undefined;
  /** Who serves the model, such as `anthropic`. */
  provider?: string | undefined;
  /** Counts that are left out keep their earlier value. */
  usage?: Usage | undefined;
  /** Takes the place of the time to a stream's first item. */
  timeToFirstTokenMs?: number | undefined;
  documents?: readonly RetrievedDocument[] | undefined;
  /** For when only the ids of the documents should be stored. */
  retrievedIds?: readonly (string | number)[] | undefined;
  /** Marks the span as failed, though nothing was thrown. */
  error?: unknown;
}

/** Options of `span()`, `wrap()` and `startSpan()`. */
export interface SpanOptions extends SpanFields, ScopeOptions {
  /** Defaults to the function's name, and then to the kind. */
  name?: string | undefined;
  /** Default `other`. */
  kind?: SpanKind | undefined;
  /** Set to `false` to keep the function's arguments and result out of the span. */
  capture?: boolean | undefined;
}

/** A span that is running. */
export interface SpanHandle {
  /** The id that feedback needs. */
  readonly traceId: string;
  /** A W3C `traceparent` header that makes another service's spans children of this one. */
  readonly traceparent: string;
  /** Adds to what the span says. Does nothing once the span has ended. */
  set(fields: SpanFields): void;
  /** Ends the span now, with these last fields. Only a span from `startSpan()` needs this. */
  end(fields?: SpanFields): void;
}
