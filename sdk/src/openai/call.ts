import { ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK } from '@opentelemetry/semantic-conventions/incubating';
import { Abandonment } from '../tracing/abandonment.ts';
import { describeError, isAbort, type Failure } from '../tracing/failure.ts';
import type { Recorder } from '../tracing/recorder.ts';
import { CANCELLED, type Span } from '../tracing/span.ts';
import { linkTraceId } from '../tracing/trace-id.ts';
import { usageAttributes } from '../tracing/usage.ts';
import type { Collector, Endpoint, Reply } from './endpoint.ts';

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
  #abandonment: Abandonment | undefined;
  #requestSignal: AbortSignal | undefined;
  #lastReadMs = 0;
  #isReading = false;
  #hasOutput = false;
  #ended = false;

  constructor(setup: CallSetup) {
    this.#setup = setup;
    this.#collector = setup.streamed ? setup.endpoint.collect?.() : undefined;
    this.streamed = this.#collector !== undefined;
  }

  /** Lets `traceIdOf(value)` find this call. */
  link(value: unknown): void {
    linkTraceId(value, this.#setup.span.traceId);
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

  /** Ends the call, as of its last read, if the app forgets `reader`. */
  cancelWithout(reader: object): void {
    if (this.#ended) return;
    this.#lastReadMs = this.#setup.span.elapsedMs();
    (this.#abandonment ??= new Abandonment(this.#abandon.bind(this))).watch(reader);
  }

  /** Passes on the items of a stream, at the app's pace, and ends the call when either side stops. */
  tap<Item>(items: AsyncIterable<Item>, chunkOf: (item: Item) => unknown): AsyncGenerator<Item, void> {
    const tapped = this.#read(items, chunkOf);
    this.cancelWithout(tapped);
    return tapped;
  }

  /** A reply arrived whole. */
  complete(data: unknown): void {
    this.#end(() => this.#write(this.#setup.endpoint.describeReply(data)));
  }

  /** Ends the call with a body that the app is not waiting for. */
  completeFrom(body: Promise<unknown>): void {
    this.#setup.recorder.queue.expect(
      body.then(
        (data) => this.complete(data),
        (error: unknown) => this.fail(error),
      ),
    );
  }

  /** The app aborted, or stopped reading. An answer that was already whole does not count as cancelled. */
  cancel(durationMs?: number): void {
    this.#end(() => this.#write(this.#collector?.reply(), !this.#collector?.isFinished()), durationMs);
  }

  fail(error: unknown): void {
    this.link(error);
    if (this.#setup.signal?.aborted || isAbort(error)) return this.cancel();
    this.#end(() => {
      this.#write(this.#collector?.reply());
      return describeError(error);
    });
  }

  async *#read<Item>(items: AsyncIterable<Item>, chunkOf: (item: Item) => unknown): AsyncGenerator<Item, void> {
    try {
      this.#isReading = true;
      for await (const item of items) {
        const chunk = chunkOf(item);
        this.#collect(chunk);
        if (this.#requestSignal?.aborted) this.cancel();
        if (this.#setup.hidesUsage && this.#setup.endpoint.usageChunk?.matches(chunk)) continue;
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

  #collect(chunk: unknown): void {
    if (this.#ended) return;
    const { recorder, span } = this.#setup;
    this.#lastReadMs = span.elapsedMs();
    if (!recorder.guard(() => this.#collector?.add(chunk)) || this.#hasOutput) return;
    this.#hasOutput = true;
    span.add({ [ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK]: this.#lastReadMs / 1000 });
  }

  #abandon(): void {
    this.cancel(this.#lastReadMs);
  }

  #close(): void {
    this.#end(() => this.#write(this.#collector?.reply()) ?? (this.#collector?.isFinished() ? undefined : CUT_OFF));
  }

  #write(reply: Reply | undefined, cancelled = reply?.cancelled): Failure | undefined {
    const { span } = this.#setup;
    if (reply) span.add(reply.attributes, usageAttributes(reply.usage));
    if (cancelled && !reply?.failure) span.add(CANCELLED);
    return reply?.failure;
  }

  #end(describe: () => Failure | undefined, durationMs?: number): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#abandonment?.stop();
    const { recorder, span } = this.#setup;
    recorder.endSpan(span, recorder.guard(describe), durationMs);
  }
}
