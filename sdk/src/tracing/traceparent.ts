import { isHeldOut } from './draws.ts';

const TRACEPARENT = /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-[\da-f]{2}(-.*)?$/;

/** Gives `undefined` for an invalid header, which W3C Trace Context says to ignore. Only later versions may be longer. */
export function parseTraceparent(header: unknown): { traceId: string; parentSpanId: string } | undefined {
  const [, version, traceId, parentSpanId, rest] = TRACEPARENT.exec(String(header).trim()) ?? [];
  return traceId && parentSpanId && !(version === '00' && rest) ? { traceId, parentSpanId } : undefined;
}

export function formatTraceparent(traceId: string, spanId: string): string {
  return `00-${traceId}-${spanId}-${isHeldOut(traceId) ? '00' : '01'}`;
}
