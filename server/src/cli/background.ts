import type { Logger } from 'pino';
import { sweepAlerts } from '../alerts/sweep.ts';
import { takeChoreStep } from '../db/chores.ts';
import { repeat } from '../lib/repeat.ts';
import { checkNextTraces } from '../monitors/checking.ts';
import { judgeNextSamples } from '../monitors/judging.ts';
import { expireTraces } from '../privacy/retention.ts';
import type { Launcher } from '../runs/start.ts';
import { startNextScheduled } from '../schedules/starter.ts';
import { fileNextChanges } from '../review/queue/backlog.ts';
import { indexNextBlocks } from '../search/indexer.ts';
import { repriceTraces } from '../traces/repricing.ts';

const PAUSE_MS = 1000;

/** A worker's work besides runs. Each kind goes on while it finds more to do, and then pauses. */
export function startBackgroundWork(launcher: Launcher, log: Logger): () => Promise<unknown> {
  const { db } = launcher;
  const steps = [
    () => startNextScheduled(launcher),
    () => indexNextBlocks(db),
    () => checkNextTraces(db),
    (stopping: AbortSignal) => judgeNextSamples(launcher, stopping),
    () => fileNextChanges(db),
    () => takeChoreStep(db, { retention: expireTraces, repricing: repriceTraces, alerts: sweepAlerts }),
  ];
  const stops = steps.map((step) =>
    repeat(
      PAUSE_MS,
      async (stopping) => {
        while (!stopping.aborted && (await step(stopping)));
      },
      (err) => log.error({ err }, 'Background work failed'),
    ),
  );
  return () => Promise.all(stops.map((stop) => stop()));
}
