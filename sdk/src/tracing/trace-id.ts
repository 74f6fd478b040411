// A WeakMap would leave the app's objects untouched, but adds to garbage collection on every call.
const TRACE_ID = Symbol.for('goldtrace.traceId');

/** Marks an object that the app holds. The mark is not enumerable, so JSON, logs and copies leave it out. */
export function linkTraceId(value: unknown, traceId: string): void {
  if (value && typeof value === 'object') Reflect.defineProperty(value, TRACE_ID, { value: traceId, writable: true });
}

export function linkedTraceId(value: unknown): string | undefined {
  return (value as { [TRACE_ID]?: string } | null | undefined)?.[TRACE_ID];
}
