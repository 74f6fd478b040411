import type { Attributes, Context, HrTime, SpanContext, SpanKind, SpanStatus } from '@opentelemetry/api';
import type { SpanEvent } from './otlp.ts';

interface Library {
  readonly name: string;
  readonly version?: string | undefined;
}

/** The parts of OpenTelemetry's `ReadableSpan` that Goldtrace reads. */
export interface OpenTelemetrySpan {
  readonly name: string;
  readonly kind: SpanKind;
  readonly spanContext: () => SpanContext;
  readonly parentSpanContext?: SpanContext | undefined;
  /** What version 1 has in place of `parentSpanContext`. */
  readonly parentSpanId?: string | undefined;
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
  readonly instrumentationScope?: Library;
  /** Version 1's name for `instrumentationScope`. */
  readonly instrumentationLibrary?: Library;
  readonly droppedAttributesCount: number;
  readonly droppedEventsCount: number;
}

/** Options of `spanProcessor()`. */
export interface SpanProcessorOptions {
  /** Which spans to send. It is also asked about spans that are still open. Default {@link isLlmSpan}. */
  filter?: ((span: OpenTelemetrySpan) => boolean) | undefined;
}

/** A `SpanProcessor` for version 1 or 2 of OpenTelemetry's tracing SDK. */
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
