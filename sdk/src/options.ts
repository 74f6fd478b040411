import type { GoldtraceError } from './errors.ts';
import type { Mask } from './mask/masker.ts';

/** Bounds of the delivery queue, which traces, spans and feedback share. */
export interface QueueLimits {
  /** Records held while they wait. Further ones are dropped and counted. Default 50,000. */
  maxQueueRecords: number;
  /** Bytes held while they wait. Default 64 MiB. */
  maxQueueBytes: number;
  /** Records in one request, up to 10,000. Default 1,000. */
  maxBatchRecords: number;
  /** Bytes in one request. A larger record is sent alone. Default 1,000,000. */
  maxBatchBytes: number;
  /** How long a record waits for its batch to fill. Default 1,000. */
  flushIntervalMs: number;
  /** How long one request may take. Default 10,000. */
  requestTimeoutMs: number;
}

/** Options of `new Goldtrace()`. */
export interface GoldtraceOptions extends Partial<QueueLimits> {
  /** The server, with its sub-path if it has one. Defaults to `GOLDTRACE_URL`, then `http://127.0.0.1:4318`. */
  url?: string | undefined;
  /** A key with the `ingest` scope, or `developer` to evaluate, or `release` to check a release. Defaults to `GOLDTRACE_API_KEY`. */
  apiKey?: string | undefined;
  /** Set on every trace that names none, for example `production`. */
  environment?: string | undefined;
  /** Rewrites each text before it is queued. If it throws, that text is sent as `[hidden]`. */
  mask?: Mask | undefined;
  /** Receives every failure. Defaults to a console warning, at most one a minute for each code. */
  onError?: ((error: GoldtraceError) => unknown) | undefined;
}

/** Options of `flush()`. */
export interface FlushOptions {
  /** The longest wait, retries included. Default 10,000. */
  timeoutMs?: number | undefined;
}

/** What Goldtrace should know about a model call, beyond its request and reply. */
export interface TraceOptions {
  /** The part of the product that makes the call. */
  feature?: string | undefined;
  /** Any text that changes when the prompt does. */
  promptVersion?: string | undefined;
  sessionId?: string | undefined;
  userId?: string | undefined;
  tags?: readonly string[] | undefined;
  metadata?: Record<string, unknown> | undefined;
  /** The values that filled the prompt's template. A case promoted from the trace takes them as its input. */
  variables?: Record<string, unknown> | undefined;
}

/** Options of `scope()`. */
export interface ScopeOptions extends TraceOptions {
  /** An incoming W3C `traceparent` header. What is traced inside joins that trace. An invalid one is ignored. */
  traceparent?: string | readonly string[] | null | undefined;
}

/** Options of `wrapOpenAI()`. */
export interface WrapOptions extends TraceOptions {
  /** Who serves the model, when the client points at a compatible server. Default `openai`. */
  provider?: string | undefined;
  /** Set to `false` for a server that refuses `stream_options`. Streams may then have no token counts. */
  streamUsage?: boolean | undefined;
}

interface Resource {
  create: (...args: never[]) => unknown;
}

/** The parts of an `openai` client that `wrapOpenAI()` traces. */
export interface OpenAIClient {
  chat?: { completions: Resource };
  responses?: Resource;
  embeddings?: Resource;
}
