import { setTimeout as sleep } from 'node:timers/promises';
import type { Admit } from '../../engine/calling.ts';
import type { ModelSpec } from '../../formats/evals/schema.ts';
import { Semaphore } from '../../lib/semaphore.ts';

const WINDOW_MS = 60_000;

/** Keeps a model's requests, retries included, within its own limits. */
export function admitting({
  max_concurrency,
  requests_per_minute,
}: Pick<ModelSpec, 'max_concurrency' | 'requests_per_minute'>): Admit {
  const places = new Semaphore(max_concurrency ?? Infinity);
  if (!requests_per_minute) return (signal) => places.acquire(signal);
  /** When the latest requests start, as a ring. */
  const starts: number[] = [];
  let requests = 0;

  return async (signal) => {
    const release = await places.acquire(signal);
    const slot = requests++ % requests_per_minute;
    const waitMs = Math.max(0, (starts[slot] ?? -Infinity) + WINDOW_MS - performance.now());
    starts[slot] = performance.now() + waitMs;
    try {
      if (waitMs) await sleep(waitMs, undefined, { signal });
      return release;
    } catch (error) {
      release();
      throw error;
    }
  };
}
