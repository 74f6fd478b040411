import { resolveLimits, resolveServer } from './delivery/config.ts';
import { Ledger, type FlushResult } from './delivery/ledger.ts';
import { DeliveryQueue } from './delivery/queue.ts';
import { consoleWarner, internal, unserializable } from './errors.ts';
import { toJson } from './json.ts';
import { wrapClient } from './openai/wrap.ts';
import type { FlushOptions, GoldtraceOptions, OpenAIClient, WrapOptions } from './options.ts';
import { stampFeedback, stampTrace, type FeedbackEvent, type LlmTrace } from './records.ts';
import { Recorder } from './tracing/recorder.ts';
import { linkedTraceId } from './tracing/trace-id.ts';

/** Sends traces and feedback to a Goldtrace server in the background. Create one for the process. Nothing here throws. */
export class Goldtrace {
  readonly #environment: string | undefined;
  readonly #ledger: Ledger;
  readonly #queue: DeliveryQueue;
  readonly #recorder: Recorder;

  constructor(options: GoldtraceOptions = {}) {
    this.#environment = options.environment;
    this.#ledger = new Ledger(options.onError ?? consoleWarner());
    this.#queue = new DeliveryQueue(resolveServer(options), resolveLimits(options, this.#ledger.report), this.#ledger);
    this.#recorder = new Recorder(this.#queue, this.#ledger.report, options.environment);
  }

  /** Queues a model call that the app measured itself. Later changes to `trace` have no effect. */
  record(trace: LlmTrace): void {
    try {
      this.#queue.add('traces', toJson(stampTrace(trace, this.#environment)));
    } catch (cause) {
      this.#ledger.drop(unserializable('A trace was dropped because it', cause));
    }
  }

  /** Queues feedback. It may reach the server before its trace does. */
  feedback(event: FeedbackEvent): void {
    try {
      this.#queue.add('feedback', toJson(stampFeedback(event)));
    } catch (cause) {
      this.#ledger.drop(unserializable('Feedback was dropped because it', cause));
    }
  }

  /**
   * Returns a view of `client` whose chat completions are traced. `client` itself is not changed.
   * Wrapping a view again merges the options, and is cheap enough to do for each request.
   */
  wrapOpenAI<Client extends OpenAIClient>(client: Client, options: WrapOptions = {}): Client {
    try {
      return wrapClient(client, options, this.#recorder);
    } catch (cause) {
      this.#ledger.report(internal(cause));
      return client;
    }
  }

  /**
   * The trace id of a wrapped call, given the promise that it returned, its completion, stream or runner, or its error.
   * Gives `undefined` for anything else, including a copy of one of those.
   */
  traceIdOf(call: unknown): string | undefined {
    return linkedTraceId(call);
  }

  /** Waits until the server has answered for everything queued so far, or until the timeout. Never rejects. */
  flush(options?: FlushOptions): Promise<FlushResult> {
    return this.#queue.flush(options?.timeoutMs);
  }
}
