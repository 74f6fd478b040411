import type { Attributes, Context, HrTime, SpanContext, SpanKind, SpanStatus } from '@opentelemetry/api';
import type { SpanEvent } from './otlp.ts';
import type { AppSpan } from './placer.ts';
import type { Recorder } from './recorder.ts';
import { optionAttributes } from './trace-options.ts';

/** The parts of OpenTelemetry's `ReadableSpan` that Goldtrace reads. */
export interface OpenTelemetrySpan {
  readonly name: string;
  readonly kind: SpanKind;
  readonly spanContext: () => SpanContext;
  readonly parentSpanContext?: SpanContext | undefined;
  readonly startTime: HrTime;
  readonly endTime: HrTime;
  readonly status: SpanStatus;
  readonly attributes: Attributes;
  readonly events: readonly SpanEvent[];
  readonly resource: {
    readonly attributes: Attributes;
    readonly asyncAttributesPending?: boolean | undefined;
    waitForAsyncAttributes?(): Promise<void>;
  };
  readonly instrumentationScope: { readonly name: string; readonly version?: string | undefined };
  readonly droppedAttributesCount: number;
  readonly droppedEventsCount: number;
}

/** Options of `spanProcessor()`. */
export interface SpanProcessorOptions {
  /** Which spans to send. It is also asked about spans that are still open. Default {@link isLlmSpan}. */
  filter?: ((span: OpenTelemetrySpan) => boolean) | undefined;
}

/** A `SpanProcessor` for version 2 of OpenTelemetry's tracing SDK. */
export interface GoldtraceSpanProcessor {
  onStart(span: OpenTelemetrySpan, parentContext: Context): void;
  onEnd(span: OpenTelemetrySpan): void;
  forceFlush(): Promise<void>;
  shutdown(): Promise<void>;
}

const LLM_ATTRIBUTE = /^(gen_ai|llm|ai|openinference|langfuse|traceloop|goldtrace)\./;

/** Whether a span has an attribute of one of the conventions for LLM calls. */
export function isLlmSpan({ attributes }: Pick<OpenTelemetrySpan, 'attributes'>): boolean {
  return Object.keys(attributes).some((name) => LLM_ATTRIBUTE.test(name));
}

export function createProcessor(
  recorder: Recorder,
  { filter = isLlmSpan }: SpanProcessorOptions,
): GoldtraceSpanProcessor {
  const { placer, queue } = recorder;
  recorder.hasProcessor = true;

  const note = (span: OpenTelemetrySpan, scope: Partial<AppSpan['placement']>): AppSpan => {
    const own = { traceId: span.spanContext().traceId, parentSpanId: span.parentSpanContext?.spanId };
    const placement = {
      ...scope,
      ...own,
      ...(scope.traceId && { traceId: scope.traceId, parentSpanId: scope.parentSpanId }),
    };
    const seen = { placement, isWanted: () => !scope.inWrappedCall && Boolean(recorder.guard(() => filter(span))) };
    placer.appSpans.set(span, seen);
    return seen;
  };

  const onEnd = (span: OpenTelemetrySpan): void => {
    const seen = placer.appSpans.get(span) ?? note(span, {});
    if (seen.isSent || seen.placement.inWrappedCall || !filter(span)) return;
    seen.isSent = true;
    const send = (): void => recorder.guard(() => forward(recorder, span, seen));
    // Detectors such as the host's fill the resource in the background, just after the start of the process.
    const detecting = span.resource.asyncAttributesPending ? span.resource.waitForAsyncAttributes?.() : undefined;
    if (detecting) queue.expect(detecting.then(send, send));
    else send();
  };

  // Not flush(), which would use up the counts that the app's own next flush() has to report.
  const settle = async (): Promise<void> => void (await queue.settle());
  return {
    onStart: (span, parentContext) => void recorder.guard(() => note(span, placer.here(parentContext))),
    onEnd: (span) => recorder.guard(() => onEnd(span)),
    forceFlush: settle,
    shutdown: settle,
  };
}

function forward(recorder: Recorder, span: OpenTelemetrySpan, { placement }: AppSpan): void {
  const { name, kind, startTime, endTime, status, events, droppedAttributesCount, droppedEventsCount } = span;
  const { traceId, parentSpanId, options = {} } = placement;
  const resource = span.resource.attributes;
  const inherited = Object.entries({ ...recorder.defaults, ...optionAttributes(options, recorder.report) });
  const missing = Object.fromEntries(inherited.filter(([key]) => !(key in span.attributes || key in resource)));
  recorder.send(
    {
      ...{ traceId, spanId: span.spanContext().spanId, parentSpanId, name, kind, startTime, endTime, status },
      ...{ attributes: [span.attributes, missing], events, droppedAttributesCount, droppedEventsCount },
    },
    { resource, scope: span.instrumentationScope },
  );
}
