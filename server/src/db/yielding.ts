import { setTimeout as sleep } from 'node:timers/promises';
import type { Storage } from './connection.ts';

const WORK_MS = 150;
const FIRST_LOOK_MS = 15;
/** The looks double, so work goes on after about twice this, however busy the process stays. */
const LONGEST_LOOK_MS = 1000;
const BUSY_SHARE = 0.75;

/** Watches for a while whether requests fill this thread, or the embedded database's one connection. */
async function isBusy({ pool, embedded }: Storage, forMs: number): Promise<boolean> {
  const before = performance.eventLoopUtilization();
  await sleep(forMs);
  return performance.eventLoopUtilization(before).utilization > BUSY_SHARE || (embedded && pool.idleCount === 0);
}

/** Makes a step of work that can wait leave most of the process to a burst of requests, and catch up after it. */
export function yielding(storage: Storage, step: () => Promise<boolean>): () => Promise<boolean> {
  let workedMs = 0;
  return async () => {
    if (workedMs > WORK_MS) {
      for (let ms = FIRST_LOOK_MS; ms < LONGEST_LOOK_MS && (await isBusy(storage, ms)); ms *= 2);
      workedMs = 0;
    }
    const started = performance.now();
    const found = await step();
    if (found) workedMs += performance.now() - started;
    return found;
  };
}
