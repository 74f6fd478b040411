import type { Logger } from 'pino';
import { sweepAlerts } from '../alerts/sweep.ts';
import { watchWrites } from '../db/activity.ts';
import { takeChoreStep } from '../db/chores.ts';
import type { Storage } from '../db/connection.ts';
import { yielding } from '../db/yielding.ts';
import { repeat } from '../lib/repeat.ts';
import { checkNextTraces } from '../monitors/checking.ts';
import { judgeNextSamples } from '../monitors/judging.ts';
import { expireTraces } from '../privacy/retention.ts';
import type { Launcher } from '../runs/start.ts';
import { startNextScheduled } from '../schedules/starter.ts';
import { fileNextChanges } from '../review/queue/backlog.ts';
import { rollUpNext } from '../rollups/upkeep.ts';
import { indexNextBlocks } from '../search/indexer.ts';
import { repriceTraces } from '../traces/repricing.ts';

const PAUSE_MS = 1000;
/** Work comes from writes, so a database that nobody writes to is asked only this often, for what time made due. */
const QUIET_PAUSE_MS = 10_000;
/** Some work falls due just after the write that caused it. */
const QUIET_AFTER_MS = 4000;

/** A worker's work besides runs. Each kind goes on while it finds more to do, and then pauses. */
export function startBackgroundWork(storage: Storage, launcher: Launcher, log: Logger): () => Promise<unknown> {
  const { db } = launcher;
  const steps = [
    () => startNextScheduled(launcher),
    yielding(storage, () => indexNextBlocks(db)),
    yielding(storage, () => checkNextTraces(db)),
    (stopping: AbortSignal) => judgeNextSamples(launcher, stopping),
    () => fileNextChanges(db),
    () => rollUpNext(db),
    () => takeChoreStep(db, { retention: expireTraces, repricing: repriceTraces, alerts: sweepAlerts }),
  ];
  const report = (err: unknown): void => log.error({ err }, 'Background work failed');
  const wasWritten = watchWrites(db);
  const underWay = new Map<unknown, Promise<unknown>>();
  let [writtenAt, startedAt] = [0, 0];

  async function finish(step: (stopping: AbortSignal) => Promise<unknown>, stopping: AbortSignal): Promise<void> {
    while (!stopping.aborted && (await step(stopping).catch(report)));
    underWay.delete(step);
  }

  async function startSteps(stopping: AbortSignal): Promise<void> {
    if (await wasWritten()) writtenAt = performance.now();
    const now = performance.now();
    if (stopping.aborted || (now - writtenAt > QUIET_AFTER_MS && now - startedAt < QUIET_PAUSE_MS)) return;
    startedAt = now;
    for (const step of steps) if (!underWay.has(step)) underWay.set(step, finish(step, stopping));
  }

  const stop = repeat(PAUSE_MS, startSteps, report);
  return () => stop().then(() => Promise.all(underWay.values()));
}
