import { context, trace, TraceFlags } from '@opentelemetry/api';

// The server marks the trace id of each draw of a run, so that every service it passes through can tell.
const DRAW_MARK = '901d7ace';
const DEV_MARK = `${DRAW_MARK}0de0ca`;
const HELD_OUT_MARK = `${DRAW_MARK}5ea1ed`;

export function isHeldOut(traceId: string | undefined): boolean {
  return traceId?.startsWith(HELD_OUT_MARK) ?? false;
}

export function isDraw(traceId: string | undefined): traceId is string {
  return isHeldOut(traceId) || (traceId?.startsWith(DEV_MARK) ?? false);
}

/** Has the app's own OpenTelemetry join a draw's trace. In a trace of their own, its spans would be stored like any other. */
export function joinDraw<Result>(traceId: string, spanId: string, work: () => Result): Result {
  if (trace.getActiveSpan()?.spanContext().traceId === traceId) return work();
  const traceFlags = isHeldOut(traceId) ? TraceFlags.NONE : TraceFlags.SAMPLED;
  return context.with(trace.setSpanContext(context.active(), { traceId, spanId, traceFlags, isRemote: true }), work);
}
