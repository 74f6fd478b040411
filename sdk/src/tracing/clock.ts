import type { HrTime } from '@opentelemetry/api';

const MAX_DRIFT_MS = 50;
let originMs = performance.timeOrigin;

/**
 * The Unix time, in milliseconds, at which the performance clock read 0. That clock orders spans within a millisecond,
 * but stands still while a laptop or a serverless function is suspended, so it is set against the wall clock again.
 */
export function clockOriginMs(performanceNow: number): number {
  const measuredMs = Date.now() - performanceNow;
  if (Math.abs(measuredMs - originMs) > MAX_DRIFT_MS) originMs = measuredMs;
  return originMs;
}

export function toHrTime(unixMs: number): HrTime {
  return [Math.floor(unixMs / 1000), Math.floor((unixMs % 1000) * 1000) * 1000];
}
