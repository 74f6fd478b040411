import type { Attributes } from '@opentelemetry/api';
import type { Failure } from '../tracing/failure.ts';
import type { Usage } from '../tracing/usage.ts';

export type Maybe<Value> = Value | null | undefined;

/** What a reply says, or as much of a streamed one as has arrived. */
export interface Reply {
  attributes: Attributes;
  usage: Usage;
  /** Set when the provider reported a failure under a 200. */
  failure?: Failure | undefined;
  /** Set when the provider says that the answer was cancelled. */
  cancelled?: boolean;
}

/** Builds a reply from the chunks of a stream. */
export interface Collector {
  /** Takes in a chunk, and says whether it held generated output. */
  add(chunk: unknown): boolean;
  /** Whether the model has said that it is done. A stream that was cut off can end just as quietly. */
  isFinished(): boolean;
  reply(): Reply;
}

export interface RequestBody {
  model?: string;
  stream?: boolean | null;
  messages?: unknown;
  input?: unknown;
}

/** What the `stream()` and `runTools()` helpers return. */
export interface Runner {
  on?: (event: string, listener: (result: unknown) => void) => unknown;
  finalResponse?: () => Promise<unknown>;
}

/** All that is particular to one of openai's `create` methods. */
export interface Endpoint {
  operation: string;
  /** The resource's methods that call `create` themselves. */
  helpers: readonly string[];
  /** Hands each result of a helper's own making to `onResult`, before the app gets it. */
  watchResults?(runner: Runner, onResult: (result: unknown) => void): void;
  describeRequest(body: RequestBody): Attributes;
  describeReply(data: unknown): Reply;
  /** Missing where there are no streams. */
  collect?(): Collector;
  /** For streams that report usage only on request. */
  usageChunk?: {
    /** A copy of the request that asks for it, or `undefined` if the app has made its own choice. */
    askFor(body: RequestBody): RequestBody | undefined;
    matches(chunk: unknown): boolean;
  };
}
