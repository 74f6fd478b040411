import {
  isLlmSpan,
  type GoldtraceSpanProcessor,
  type OpenTelemetrySpan,
  type SpanProcessorOptions,
} from './app-spans.ts';
import type { SpanData } from './otlp.ts';
import type { AppSpan } from './placer.ts';
import type { Recorder } from './recorder.ts';
import type { Scope } from './scope.ts';
import { optionAttributes } from './trace-options.ts';

export function createProcessor(
  recorder: Recorder,
  { filter = isLlmSpan }: SpanProcessorOptions,
): GoldtraceSpanProcessor {
  const { placer, queue } = recorder;
  recorder.hasProcessor = true;

  const note = (span: OpenTelemetrySpan, scope: Scope): AppSpan => {
    const placement = scope.traceId
      ? placer.place(scope)
      : {
          ...scope,
          traceId: span.spanContext().traceId,
          parentSpanId: span.parentSpanContext?.spanId ?? span.parentSpanId,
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
  const { traceId, parentSpanId, options = {} } = placement;
  placement.meter?.queues.add(recorder.queue);
  const resource = span.resource.attributes;
  const inherited = Object.entries({ ...recorder.defaults, ...optionAttributes(options, recorder.report) });
  const missing = Object.fromEntries(inherited.filter(([key]) => !(key in span.attributes || key in resource)));
  const data: SpanData = {
    traceId,
    spanId: span.spanContext().spanId,
    parentSpanId,
    name: span.name,
    kind: span.kind,
    startTime: span.startTime,
    endTime: span.endTime,
    status: span.status,
    attributes: [span.attributes, missing],
    events: span.events,
    droppedAttributesCount: span.droppedAttributesCount,
    droppedEventsCount: span.droppedEventsCount,
  };
  recorder.send(data, { resource, scope: span.instrumentationScope ?? span.instrumentationLibrary ?? { name: '' } });
}
