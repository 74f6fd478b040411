import { resolveLimits, resolveServer, type Server } from './delivery/config.ts';
import { Ledger, type FlushResult } from './delivery/ledger.ts';
import { DeliveryQueue } from './delivery/queue.ts';
import type { RecordKind } from './delivery/routes.ts';
import { consoleWarner, GoldtraceError, unserializable } from './errors.ts';
import type {
  BaselineOptions,
  BaselineReport,
  Estimate,
  EvaluateOptions,
  ReleaseCheckOptions,
  ReleaseReport,
  RunReport,
} from './evals/types.ts';
import { feedbackHelpers, type FeedbackHelpers, type FeedbackOptions } from './feedback/helpers.ts';
import { recordInDraw } from './functions/recorded.ts';
import { runInSpan, startSpan, wrapFunction } from './functions/run.ts';
import type { SpanHandle, SpanOptions } from './functions/types.ts';
import { Masker } from './mask/masker.ts';
import { feedbackJson, traceJson } from './mask/records.ts';
import { wrapClient } from './openai/wrap.ts';
import type { FlushOptions, GoldtraceOptions, OpenAIClient, ScopeOptions, WrapOptions } from './options.ts';
import { PromptCache } from './prompts/cache.ts';
import { stampIn, withStamp } from './prompts/stamp.ts';
import type { Prompt, PromptOptions } from './prompts/types.ts';
import { stampFeedback, stampTrace, type FeedbackEvent, type LlmTrace } from './records.ts';
import type { GoldtraceSpanProcessor, SpanProcessorOptions } from './tracing/app-spans.ts';
import { isDraw, isHeldOut } from './tracing/draws.ts';
import type { ModelCall } from './tracing/meter.ts';
import { createProcessor } from './tracing/processor.ts';
import { Recorder } from './tracing/recorder.ts';
import { currentScope, runInScope } from './tracing/scope.ts';
import { linkedTraceId } from './tracing/trace-id.ts';
import { mergeOptions } from './tracing/trace-options.ts';

/** An app that only traces never loads these. */
const loadEvals = () => import('./evals/evals.ts');

/**
 * Sends traces and feedback to a Goldtrace server in the background. Create one for the process.
 * Tracing never throws, except to pass on what the app's own function threw. Prompts and evaluations do.
 */
export class Goldtrace {
  readonly #environment: string | undefined;
  readonly #ledger: Ledger;
  readonly #masker: Masker | undefined;
  readonly #prompts: PromptCache;
  readonly #server: Server | GoldtraceError;
  readonly #queue: DeliveryQueue;
  readonly #recorder: Recorder;

  constructor(options: GoldtraceOptions = {}) {
    this.#environment = options.environment;
    this.#ledger = new Ledger(options.onError ?? consoleWarner());
    this.#masker = options.mask ? new Masker(options.mask, this.#ledger.report) : undefined;
    this.#queue = new DeliveryQueue(resolveServer(options), resolveLimits(options, this.#ledger.report), this.#ledger);
    this.#recorder = new Recorder(this.#queue, this.#ledger, this.#masker, options.environment);
    this.#server = resolveServer(options, 'Goldtrace cannot be called');
    this.#prompts = new PromptCache(() => this.#requireServer(), this.#ledger.report);
  }

  /**
   * Returns a view of `client` whose chat completions, responses and embeddings are traced. `client` is not changed.
   * Wrapping a view again merges the options, and is cheap enough to do for each request.
   */
  wrapOpenAI<Client extends OpenAIClient>(client: Client, options: WrapOptions = {}): Client {
    return this.#recorder.guard(() => wrapClient(client, options, this.#recorder)) ?? client;
  }

  /** Returns a function that runs `work` in a span, as `span()` does, with its arguments as the input. */
  wrap<Work extends (...args: never[]) => unknown>(work: Work, options: SpanOptions = {}): Work {
    return this.#recorder.guard(() => wrapFunction(this.#recorder, work, options)) ?? work;
  }

  /**
   * Runs `work` in a span, and returns its result. Spans that start inside are its children and inherit its options.
   * If the result is a promise, a generator or a stream, the span lasts until that ends.
   */
  span<Result>(nameOrOptions: string | SpanOptions, work: (span: SpanHandle) => Result): Result {
    return runInSpan(this.#recorder, () => toOptions(nameOrOptions), work);
  }

  /** Starts a span that the app ends itself, for work that reports through callbacks. It is nobody's parent. */
  startSpan(nameOrOptions: string | SpanOptions): SpanHandle {
    return startSpan(this.#recorder, () => toOptions(nameOrOptions));
  }

  /** Runs `work` with options for everything traced inside it. A scope is no span, and begins no trace. */
  scope<Result>(options: ScopeOptions, work: () => Result): Result {
    const scope = this.#recorder.guard(() => this.#recorder.placer.nest(options));
    return scope ? runInScope(scope, work) : work();
  }

  /** The innermost span of `span()` or `wrap()` around the caller. */
  currentSpan(): SpanHandle | undefined {
    return currentScope().span;
  }

  /** The trace that a call made here would join, or `undefined` where it would begin its own. */
  currentTraceId(): string | undefined {
    return this.#recorder.guard(() => this.#recorder.placer.here().traceId);
  }

  /**
   * The trace id of a wrapped call, given the promise or stream that it returned, its error, or an OpenAI result.
   * Gives `undefined` for anything else, including a copy of one of those.
   */
  traceIdOf(call: unknown): string | undefined {
    return this.#recorder.guard(() => linkedTraceId(call));
  }

  /** Queues a model call that the app measured itself. Later changes to `trace` have no effect. */
  record(trace: LlmTrace): void {
    this.#add('traces', 'A trace', () => {
      const scope = this.#recorder.placer.here();
      const merged = scope.options ? mergeOptions(scope.options as LlmTrace, trace) : trace;
      const whole = stampTrace(withStamp(merged, stampIn(trace.input)), this.#environment);
      if (!isDraw(scope.traceId)) return traceJson(whole, this.#masker);
      recordInDraw(this.#recorder, whole, this.#recorder.placer.place(scope));
      return undefined;
    });
  }

  /** Queues feedback. It may reach the server before its trace does. */
  feedback(event: FeedbackEvent): void {
    this.#addFeedback(() => event);
  }

  /** Shorthands for `feedback()`, as in `feedbackOn(traceId).edited(before, after)`. */
  feedbackOn(traceId: string | undefined, options?: FeedbackOptions): FeedbackHelpers<void> {
    return feedbackHelpers(traceId, options, (build) => this.#addFeedback(build));
  }

  /**
   * A version of a prompt that the server keeps. Only the first call waits for it: later ones get the copy, whatever
   * the state of the server. It throws if there is neither a copy nor a fallback.
   */
  getPrompt(name: string, options: PromptOptions = {}): Promise<Prompt> {
    return this.#prompts.get(name, options);
  }

  /** Runs a dataset's dev cases on `generate`, or on another target, while the server grades. Resolves to the report. */
  async evaluate<Input = unknown>(options: EvaluateOptions<Input>): Promise<RunReport> {
    return (await loadEvals()).evaluate(this.#requireServer(), options);
  }

  /** Compares a candidate with a baseline on both splits. It resolves whatever the verdict. */
  async releaseCheck<Input = unknown>(options: ReleaseCheckOptions<Input>): Promise<ReleaseReport> {
    return (await loadEvals()).releaseCheck(this.#requireServer(), options);
  }

  /** Stores a release's results, so that later ones can be checked against it when it can no longer be called. */
  async recordBaseline<Input = unknown>(options: BaselineOptions<Input>): Promise<BaselineReport> {
    return (await loadEvals()).recordBaseline(this.#requireServer(), options);
  }

  /** What `evaluate()` or `releaseCheck()` would take with these options. It runs and spends nothing. */
  async estimate<Input = unknown>(options: EvaluateOptions<Input> | ReleaseCheckOptions<Input>): Promise<Estimate> {
    return (await loadEvals()).estimate(this.#requireServer(), options);
  }

  /** The model calls that have ended in the draw around the caller, for an endpoint to reply with as `calls`. */
  drawCalls(): ModelCall[] {
    return [...(currentScope().meter?.calls ?? [])];
  }

  /** A processor for the app's own OpenTelemetry set-up, which sends its LLM spans to Goldtrace as well. */
  spanProcessor(options: SpanProcessorOptions = {}): GoldtraceSpanProcessor {
    return createProcessor(this.#recorder, options);
  }

  /** Waits until the server has answered for everything queued so far, or until the timeout. Never rejects. */
  flush(options?: FlushOptions): Promise<FlushResult> {
    return this.#queue.flush(options?.timeoutMs);
  }

  #addFeedback(build: () => FeedbackEvent): void {
    this.#add('feedback', 'Feedback', () => {
      const { traceId, options, meter } = this.#recorder.placer.here();
      if (isHeldOut(traceId)) return undefined;
      meter?.queues.add(this.#queue);
      // No user reacted to a draw, so it must not count for a trace or a session of theirs.
      const event = isDraw(traceId) ? { ...build(), traceId, sessionId: undefined } : build();
      return feedbackJson(stampFeedback(event, options?.userId), this.#masker);
    });
  }

  #requireServer(): Server {
    if (this.#server instanceof GoldtraceError) throw this.#server;
    return this.#server;
  }

  #add(kind: RecordKind, what: string, encode: () => string | undefined): void {
    try {
      const json = encode();
      if (json !== undefined) this.#queue.add(kind, json);
    } catch (cause) {
      this.#ledger.drop(unserializable(`${what} was dropped because it`, cause));
    }
  }
}

function toOptions(nameOrOptions: string | SpanOptions): SpanOptions {
  return typeof nameOrOptions === 'string' ? { name: nameOrOptions } : nameOrOptions;
}
