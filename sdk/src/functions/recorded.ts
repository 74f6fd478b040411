import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { randomHex } from '../ids.ts';
import type { LlmTrace } from '../records.ts';
import { toHrTime } from '../tracing/clock.ts';
import type { Recorder } from '../tracing/recorder.ts';
import type { Placement } from '../tracing/scope.ts';
import { optionAttributes } from '../tracing/trace-options.ts';
import { fieldAttributes, kindAttributes } from './attributes.ts';

/** What the app records during a draw becomes a span of the draw's trace. Under its own id it would pass for traffic. */
export function recordInDraw(recorder: Recorder, trace: LlmTrace, { traceId, parentSpanId, meter }: Placement): void {
  if (meter?.recorded.has(trace.traceId)) return;
  meter?.recorded.add(trace.traceId);
  const startMs = new Date(trace.timestamp ?? Date.now()).getTime();
  const attributes = [
    recorder.defaults,
    kindAttributes('llm', trace.feature),
    optionAttributes(trace, recorder.report),
    fieldAttributes('llm', { ...trace, usage: trace }, recorder.report),
  ];
  recorder.sendOwn(meter, {
    ...{ traceId, spanId: randomHex(8), parentSpanId, name: trace.feature, kind: SpanKind.CLIENT },
    ...{ startTime: toHrTime(startMs), endTime: toHrTime(startMs + (trace.latencyMs || 0)) },
    status: trace.error ? { code: SpanStatusCode.ERROR, message: String(trace.error) } : { code: SpanStatusCode.UNSET },
    attributes,
    events: [],
  });
}
