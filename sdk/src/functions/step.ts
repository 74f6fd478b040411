import { SpanKind as OtelKind, type Attributes } from '@opentelemetry/api';
import type { TraceOptions } from '../options.ts';
import { stampIn, withStamp } from '../prompts/stamp.ts';
import { describeError, isAbort, type Failure } from '../tracing/failure.ts';
import type { Recorder } from '../tracing/recorder.ts';
import type { Placement } from '../tracing/scope.ts';
import { CANCELLED, type Span } from '../tracing/span.ts';
import { mergeOptions, optionAttributes } from '../tracing/trace-options.ts';
import { formatTraceparent } from '../tracing/traceparent.ts';
import { fieldAttributes, kindAttributes } from './attributes.ts';
import type { SpanFields, SpanHandle, SpanKind, SpanOptions } from './types.ts';

const TRACE_OPTIONS = ['feature', 'promptVersion', 'sessionId', 'userId', 'tags', 'metadata', 'variables'] as const;

/** The span of one run of an app's function. Several paths can see it end, and the first decides. */
export class Step {
  readonly recorder: Recorder;
  readonly span: Span;
  readonly handle: SpanHandle;
  /** What the spans inside it inherit. */
  readonly scope: Placement;
  /** Whether the function's result is still to become the output. */
  wantsOutput: boolean;
  hasFirstTokenTime = false;
  hasEnded = false;
  readonly #kind: SpanKind;
  readonly #attributes: Attributes;
  #failure: Failure | undefined;

  constructor(recorder: Recorder, options: SpanOptions) {
    const { kind = 'other', traceparent, capture } = options;
    const name = String(options.name || kind);
    const placement = recorder.placer.place(recorder.placer.nest({ traceparent }));
    this.recorder = recorder;
    this.span = recorder.startSpan(name, OtelKind.INTERNAL, placement);
    this.span.add((this.#attributes = kindAttributes(kind, name)));
    this.#kind = kind;
    // An embedding's result is its vectors, which are large and tell a reader nothing.
    this.wantsOutput = capture !== false && kind !== 'embedding';

    const { traceId, spanId } = this.span;
    this.handle = {
      traceId,
      traceparent: formatTraceparent(traceId, spanId),
      set: (fields) => this.set(fields),
      end: (fields = {}) => {
        this.set(fields);
        this.end();
      },
    };
    this.scope = { ...placement, parentSpanId: spanId, span: this.handle };
    recorder.guard(() => this.#setOptions(options));
    this.#setFields(options);
  }

  set(fields: SpanFields): void {
    if (this.hasEnded) return;
    this.recorder.guard(
      () => (TRACE_OPTIONS.some((name) => fields[name] != null) || stampIn(fields.input)) && this.#setOptions(fields),
    );
    this.#setFields(fields);
  }

  complete(result: unknown): void {
    if (this.wantsOutput && result !== undefined) this.set({ output: result });
    this.end();
  }

  fail(error: unknown): void {
    if (this.recorder.guard(() => isAbort(error))) return this.cancel();
    this.set({ error: error ?? String(error) });
    this.end();
  }

  cancel(durationMs?: number): void {
    if (!this.hasEnded && !this.#failure) this.span.add(CANCELLED);
    this.end(durationMs);
  }

  end(durationMs?: number): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.recorder.endSpan(this.span, this.#failure, durationMs);
  }

  #setOptions(fields: SpanFields): void {
    const given: TraceOptions = Object.fromEntries(TRACE_OPTIONS.map((name) => [name, fields[name]]));
    this.scope.options = withStamp(mergeOptions(this.scope.options ?? {}, given), stampIn(fields.input));
    this.#assign(optionAttributes(this.scope.options, this.recorder.report));
  }

  #setFields(fields: SpanFields): void {
    this.recorder.guard(() => {
      if (fields.output !== undefined) this.wantsOutput = false;
      if (fields.timeToFirstTokenMs != null) this.hasFirstTokenTime = true;
      if (fields.error != null) this.#failure = describeError(fields.error);
      this.#assign(fieldAttributes(this.#kind, fields, this.recorder.report));
    });
  }

  #assign(attributes: Attributes): void {
    for (const name in attributes) if (attributes[name] != null) this.#attributes[name] = attributes[name];
  }
}
