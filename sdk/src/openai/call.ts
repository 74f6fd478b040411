import { SpanStatusCode, type Span } from '@opentelemetry/api';
import { ATTR_ERROR_TYPE } from '@opentelemetry/semantic-conventions';
import { ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK } from '@opentelemetry/semantic-conventions/incubating';
import { messageOf } from '../errors.ts';
import type { Recorder } from '../tracing/recorder.ts';
import { linkTraceId } from '../tracing/trace-id.ts';
import type { Collector, Endpoint, Failure } from './endpoint.ts';

export interface CallSetup {
  recorder: Recorder;
  endpoint: Endpoint;
  span: Span;
  streamed: boolean;
  /** The SDK asked for the usage chunk, so the app does not expect it. */
  hidesUsage: boolean;
  /** The app's own signal. */
  signal: AbortSignal | null | undefined;
}

const CUT_OFF: Failure = { type: 'incomplete_stream', message: 'The stream ended before the model had finished.' };

/** One model call. Several paths can see it end, and the first decides. */
export class Call {
  readonly streamed: boolean;
  readonly #setup: CallSetup;
  readonly #collector: Collector | undefined;
  readonly #startedAt = performance.now();
  #requestSignal: AbortSignal | undefined;
  #isReading = false;
  #hasOutput = false;
  #ended = false;

  constructor(setup: CallSetup) {
    this.#setup = setup;
    this.streamed = setup.streamed;
    this.#collector = setup.streamed ? setup.endpoint.collect() : undefined;
  }

  /** Lets `traceIdOf(value)` find this call. */
  link(value: unknown): void {
    linkTraceId(value, this.#setup.span.spanContext().traceId);
  }

  /** Ends the call when its request is aborted, even if the app never reads again. */
  cancelOn(requestSignal: AbortSignal): void {
    this.#requestSignal = requestSignal;
    if (requestSignal.aborted) return this.cancel();
    requestSignal.addEventListener('abort', () => {
      // openai also aborts the request just before a read throws, so a pending read has the last word.
      if (!this.#isReading || this.#setup.signal?.aborted) this.cancel();
    });
  }

  /** Passes on the items of a stream, at the app's pace, and ends the call when either side stops. */
  async *tap<Item>(items: AsyncIterable<Item>, chunkOf: (item: Item) => unknown): AsyncGenerator<Item, void> {
    try {
      this.#isReading = true;
      for await (const item of items) {
        const chunk = chunkOf(item);
        this.#collect(chunk);
        if (this.#requestSignal?.aborted) this.cancel();
        if (this.#setup.hidesUsage && this.#setup.endpoint.isUsageChunk(chunk)) continue;
        this.#isReading = false;
        yield item;
        this.#isReading = true;
      }
      // An aborted stream ends as quietly as a whole one.
      if (!this.#requestSignal?.aborted) this.#close();
    } catch (error) {
      this.fail(error);
      throw error;
    } finally {
      this.cancel();
    }
  }

  /** A reply arrived whole. */
  complete(data: unknown): void {
    this.#end(() => {
      const { attributes, failure } = this.#setup.endpoint.describeReply(data);
      this.#setup.span.setAttributes(attributes);
      return failure;
    });
  }

  /** Ends the call with a body that the app is not waiting for. */
  completeFrom(body: Promise<unknown>): void {
    this.#setup.recorder.expect(
      body.then(
        (data) => this.complete(data),
        (error: unknown) => this.fail(error),
      ),
    );
  }

  /** The app aborted, or stopped reading. An answer that was already whole does not count as cancelled. */
  cancel(): void {
    this.#end(() => {
      const failure = this.#writeCollected();
      if (!failure && !this.#collector?.isFinished()) this.#setup.span.setAttribute('goldtrace.cancelled', true);
      return failure;
    });
  }

  fail(error: unknown): void {
    this.link(error);
    if (this.#setup.signal?.aborted || (error as Error | undefined)?.name === 'AbortError') return this.cancel();
    this.#end(() => {
      this.#writeCollected();
      return describeError(error);
    });
  }

  #collect(chunk: unknown): void {
    if (this.#ended) return;
    const isOutput = this.#setup.recorder.guard(() => this.#collector?.add(chunk));
    if (!isOutput || this.#hasOutput) return;
    this.#hasOutput = true;
    const seconds = (performance.now() - this.#startedAt) / 1000;
    this.#setup.span.setAttribute(ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK, seconds);
  }

  #close(): void {
    this.#end(() => this.#writeCollected() ?? (this.#collector?.isFinished() ? undefined : CUT_OFF));
  }

  #writeCollected(): Failure | undefined {
    const reply = this.#collector?.reply();
    if (reply) this.#setup.span.setAttributes(reply.attributes);
    return reply?.failure;
  }

  #end(describe: () => Failure | undefined): void {
    if (this.#ended) return;
    this.#ended = true;
    const { recorder, span } = this.#setup;
    const failure = recorder.guard(describe);
    if (failure) {
      span.setAttribute(ATTR_ERROR_TYPE, failure.type);
      span.setStatus({ code: SpanStatusCode.ERROR, message: failure.message });
    }
    recorder.guard(() => span.end());
  }
}

/** The provider's code tells a rate limit from an empty account, though both are a 429. openai's errors have no name. */
function describeError(error: unknown): Failure {
  const { code, constructor } = Object(error) as { code?: unknown; constructor?: { name: string } };
  return { type: typeof code === 'string' && code ? code : constructor?.name || '_OTHER', message: messageOf(error) };
}
