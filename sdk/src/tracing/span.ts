import { SpanStatusCode, type Attributes, type SpanKind } from '@opentelemetry/api';
import {
  ATTR_ERROR_TYPE,
  ATTR_EXCEPTION_MESSAGE,
  ATTR_EXCEPTION_STACKTRACE,
  ATTR_EXCEPTION_TYPE,
} from '@opentelemetry/semantic-conventions';
import { randomHex } from '../ids.ts';
import { clockOriginMs, toHrTime } from './clock.ts';
import type { Failure } from './failure.ts';
import type { Meter } from './meter.ts';
import type { SpanData } from './otlp.ts';
import type { Placement } from './scope.ts';

export const CANCELLED: Attributes = { 'goldtrace.cancelled': true };

const UNSET = { code: SpanStatusCode.UNSET };

/** A span of the SDK's own. OpenTelemetry's checks and copies each attribute, which was much of the cost of a call. */
export class Span {
  readonly traceId: string;
  readonly spanId = randomHex(8);
  readonly meter: Meter | undefined;
  readonly #parentSpanId: string | undefined;
  readonly #name: string;
  readonly #kind: SpanKind;
  readonly #attributes: Attributes[] = [];
  readonly #startedAt = performance.now();
  readonly #startUnixMs = clockOriginMs(this.#startedAt) + this.#startedAt;

  constructor(name: string, kind: SpanKind, { traceId, parentSpanId, meter }: Placement) {
    this.meter = meter;
    this.#name = name;
    this.#kind = kind;
    this.traceId = traceId;
    this.#parentSpanId = parentSpanId;
  }

  /** Keeps the objects themselves. No name may be in two of them. */
  add(...groups: Attributes[]): void {
    this.#attributes.push(...groups);
  }

  elapsedMs(): number {
    return performance.now() - this.#startedAt;
  }

  finish(failure: Failure | undefined, durationMs: number): SpanData {
    const endTime = toHrTime(this.#startUnixMs + durationMs);
    if (failure) this.add({ [ATTR_ERROR_TYPE]: failure.type });
    const exception = failure?.exception && {
      [ATTR_EXCEPTION_TYPE]: failure.exception.type,
      [ATTR_EXCEPTION_MESSAGE]: failure.message,
      [ATTR_EXCEPTION_STACKTRACE]: failure.exception.stack,
    };
    return {
      traceId: this.traceId,
      spanId: this.spanId,
      parentSpanId: this.#parentSpanId,
      name: this.#name,
      kind: this.#kind,
      startTime: toHrTime(this.#startUnixMs),
      endTime,
      status: failure ? { code: SpanStatusCode.ERROR, message: failure.message } : UNSET,
      attributes: this.#attributes,
      events: exception ? [{ name: 'exception', time: endTime, attributes: exception }] : [],
    };
  }
}
