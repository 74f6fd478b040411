import { context, ROOT_CONTEXT, SpanKind, trace, type Context, type Span, type Tracer } from '@opentelemetry/api';
import { AlwaysOnSampler, RandomIdGenerator, TracerProvider } from '@opentelemetry/sdk-trace';
import { ATTR_DEPLOYMENT_ENVIRONMENT_NAME } from '@opentelemetry/semantic-conventions';
import type { DeliveryQueue } from '../delivery/queue.ts';
import { SCOPE_NAME } from '../delivery/routes.ts';
import { internal, type Report } from '../errors.ts';
import { encodeSpan } from './otlp.ts';

/** Where spans will go. It is fixed first, because openai's helpers return before they make their calls. */
export interface Placement {
  traceId: string;
  parent: Context;
}

const ids = new RandomIdGenerator();

/** Makes spans with a provider of its own, which is never registered and reads no `OTEL_*` variable. */
export class Recorder {
  readonly report: Report;
  readonly #queue: DeliveryQueue;
  readonly #environment: string | undefined;
  readonly #tracer: Tracer;
  #nextTraceId = '';

  constructor(queue: DeliveryQueue, report: Report, environment: string | undefined) {
    this.report = report;
    this.#queue = queue;
    this.#environment = environment;
    const nothing = async (): Promise<void> => {};
    this.#tracer = new TracerProvider({
      sampler: new AlwaysOnSampler(),
      idGenerator: { generateTraceId: () => this.#nextTraceId, generateSpanId: ids.generateSpanId },
      spanProcessors: [
        { onStart() {}, onEnd: (span) => queue.add('spans', encodeSpan(span)), forceFlush: nothing, shutdown: nothing },
      ],
    }).getTracer(SCOPE_NAME);
  }

  /** Under the app's active span if there is one, and otherwise in a new trace. */
  place(): Placement {
    const active = trace.getSpanContext(context.active());
    return active && trace.isSpanContextValid(active)
      ? { traceId: active.traceId, parent: trace.setSpanContext(ROOT_CONTEXT, active) }
      : { traceId: ids.generateTraceId(), parent: ROOT_CONTEXT };
  }

  /** The span is not made active: the app's own spans would then name a parent that its backend never receives. */
  startSpan(name: string, { traceId, parent }: Placement): Span {
    this.#nextTraceId = traceId;
    const span = this.#tracer.startSpan(name, { kind: SpanKind.CLIENT }, parent);
    return this.#environment ? span.setAttribute(ATTR_DEPLOYMENT_ENVIRONMENT_NAME, this.#environment) : span;
  }

  /** Runs tracing code on the app's path, where it must not throw. */
  guard<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (cause) {
      this.report(internal(cause));
      return undefined;
    }
  }

  /** Makes `flush()` wait for a span that `work` is about to end. */
  expect(work: Promise<void>): void {
    this.#queue.expect(work);
  }
}
