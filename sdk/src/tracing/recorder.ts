import type { Attributes, SpanKind } from '@opentelemetry/api';
import { ATTR_DEPLOYMENT_ENVIRONMENT_NAME } from '@opentelemetry/semantic-conventions';
import type { Ledger } from '../delivery/ledger.ts';
import type { DeliveryQueue } from '../delivery/queue.ts';
import { internal, type Report } from '../errors.ts';
import type { Masker } from '../mask/masker.ts';
import { maskAttributes, maskSpan } from '../mask/spans.ts';
import { isHeldOut } from './draws.ts';
import type { Failure } from './failure.ts';
import type { Meter } from './meter.ts';
import { encodeSpan, encodeWithOrigin, type SpanData } from './otlp.ts';
import { Placer } from './placer.ts';
import type { Placement } from './scope.ts';
import { Span } from './span.ts';

/** Who made a span that is not the SDK's. */
export interface Origin {
  resource: Attributes;
  scope: { name: string; version?: string | undefined };
}

/** The one way from a span to the queue. It registers nothing with OpenTelemetry and reads no `OTEL_*` variable. */
export class Recorder {
  readonly queue: DeliveryQueue;
  readonly report: Report;
  readonly placer = new Placer();
  /** What every span gets, unless it says otherwise. */
  readonly defaults: Attributes;
  hasProcessor = false;
  readonly #ledger: Ledger;
  readonly #masker: Masker | undefined;

  constructor(queue: DeliveryQueue, ledger: Ledger, masker: Masker | undefined, environment: string | undefined) {
    this.queue = queue;
    this.report = ledger.report;
    this.defaults = { [ATTR_DEPLOYMENT_ENVIRONMENT_NAME]: environment || undefined };
    this.#ledger = ledger;
    this.#masker = masker;
  }

  startSpan(name: string, kind: SpanKind, placement: Placement): Span {
    const span = new Span(name, kind, placement);
    span.add(this.defaults);
    this.#ledger.running++;
    return span;
  }

  endSpan(span: Span, failure: Failure | undefined, durationMs = span.elapsedMs()): void {
    this.#ledger.running--;
    this.sendOwn(span.meter, span.finish(failure, durationMs));
  }

  sendOwn(meter: Meter | undefined, span: SpanData): void {
    if (meter) {
      meter.queues.add(this.queue);
      this.guard(() => meter.add(span));
    }
    this.send(span);
  }

  send(span: SpanData, origin?: Origin): void {
    if (isHeldOut(span.traceId)) return;
    const masker = this.#masker;
    try {
      const json = encodeSpan(masker ? maskSpan(span, masker) : span);
      if (!origin) return this.queue.add('spans', json);
      const resource = masker ? maskAttributes(origin.resource, masker) : origin.resource;
      this.queue.add('forwarded', encodeWithOrigin(json, resource, origin.scope.name, origin.scope.version));
    } catch (cause) {
      this.#ledger.drop(internal(cause));
    }
  }

  /** Runs tracing code on the app's path, where it must not throw. */
  readonly guard = <Result>(work: () => Result): Result | undefined => {
    try {
      return work();
    } catch (cause) {
      this.report(internal(cause));
      return undefined;
    }
  };
}
