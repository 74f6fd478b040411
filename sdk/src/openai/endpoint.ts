import type { Attributes } from '@opentelemetry/api';

export interface Failure {
  /** Has few distinct values, as `error.type` should. */
  type: string;
  message: string;
}

/** What a reply says, or as much of a streamed one as has arrived. */
export interface Reply {
  attributes: Attributes;
  /** Set when the provider reported a failure under a 200. */
  failure?: Failure | undefined;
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
}

/** All that is particular to one of openai's `create` methods. */
export interface Endpoint {
  operation: string;
  /** The resource's methods that call `create` themselves. */
  helpers: readonly string[];
  /** The event with which those helpers hand over a result of their own making. */
  resultEvent: string;
  describeRequest(body: RequestBody): Attributes;
  describeReply(data: unknown): Reply;
  collect(): Collector;
  /** A copy of a streaming request that asks for usage, or `undefined` if the app has made its own choice. */
  askForUsage(body: RequestBody): RequestBody | undefined;
  isUsageChunk(chunk: unknown): boolean;
}
