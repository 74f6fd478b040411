import { type Logger, pino } from 'pino';
import { startCourier } from '../alerts/webhooks/courier.ts';
import { Connections } from '../connections/connections.ts';
import { openStorage, type Storage } from '../db/connection.ts';
import { openJobs } from '../db/jobs.ts';
import { messageOf } from '../lib/errors.ts';
import { locationOf, type Settings, unknownSettings } from '../lib/settings.ts';
import { executeCalibration } from '../judges/calibration.ts';
import { executePairwise } from '../judges/pairwise/run.ts';
import { executeRecording } from '../releases/baselines.ts';
import { executeReleaseCheck } from '../releases/execution.ts';
import { executeDevRun } from '../runs/dev-run.ts';
import type { Launcher } from '../runs/start.ts';
import { startWorker } from '../runs/worker.ts';
import { startBackgroundWork } from './background.ts';

export interface Backend {
  storage: Storage;
  launcher: Launcher;
  log: Logger;
  close(): Promise<void>;
}

// A database error's other fields quote the row, which may be a trace or a sealed case.
const serializeError = (error: unknown): object => ({
  message: messageOf(error),
  stack: (error as Error | undefined)?.stack,
});

/** Opens the database and the queue, and starts a worker if asked. Logs go to stderr, as JSON lines. */
export async function openBackend(
  settings: Settings,
  { dataDir, worker }: { dataDir: string; worker: boolean },
): Promise<Backend> {
  const log = pino({ level: settings.GOLDTRACE_LOG_LEVEL, serializers: { err: serializeError } }, process.stderr);
  // A log that cannot be written, as on a full disk, must not end the process.
  process.stderr.on('error', () => undefined);
  for (const name of unknownSettings(process.env)) log.warn(`${name} is not a setting of Goldtrace. Is it misspelt?`);
  const storage = await openStorage(locationOf(settings, dataDir), log);
  const jobs = await openJobs(storage, log);
  storage.limitWaits(settings.GOLDTRACE_DATABASE_TIMEOUT_SECONDS);
  const connections = new Connections({ storage, settings, dataDir });
  const judge = { model: settings.GOLDTRACE_JUDGE_MODEL, provider: settings.GOLDTRACE_JUDGE_PROVIDER };
  const launcher = { db: storage.db, jobs, connections, judge };
  const stopWorker = worker
    ? await startWorker({
        storage,
        jobs,
        log,
        connections,
        concurrency: settings.GOLDTRACE_CONCURRENCY,
        executors: {
          dev: executeDevRun,
          release: executeReleaseCheck,
          baseline: executeRecording,
          pairwise: executePairwise,
          calibration: executeCalibration,
        },
      })
    : undefined;
  const stopBackgroundWork = worker ? startBackgroundWork(storage, launcher, log) : undefined;
  const sender = { db: storage.db, vault: connections.vault, publicUrl: settings.GOLDTRACE_PUBLIC_URL };
  const stopCourier = worker ? startCourier(sender, (err) => log.error({ err }, 'Sending webhooks failed')) : undefined;

  async function close(): Promise<void> {
    await Promise.all([stopWorker?.(), stopBackgroundWork?.(), stopCourier?.()]);
    await jobs.stop();
    await storage.close();
  }
  return { storage, launcher, log, close };
}
