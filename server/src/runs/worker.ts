import type { Logger } from 'pino';
import type { Connections } from '../connections/connections.ts';
import type { Storage } from '../db/connection.ts';
import { isOutage } from '../db/outages.ts';
import { GroupCommit } from '../db/group-commit.ts';
import type { Jobs } from '../db/jobs.ts';
import { AppError } from '../lib/errors.ts';
import { repeat } from '../lib/repeat.ts';
import { storeDraws } from './draws.ts';
import type { Executor, Workbench } from './execution.ts';
import {
  type ClaimedRun,
  claimRun,
  endRun,
  expireAllLeases,
  findUnattendedRuns,
  HEARTBEAT_MS,
  releaseLease,
  renewLease,
} from './lease.ts';
import type { RunKind } from './queries.ts';

/** A run that waits for the user's process takes a place too. */
const RUNS_AT_ONCE = 16;
const SWEEP_MS = 4000;
/** A run that keeps killing its worker must not do so for ever. */
const MAX_TAKEOVERS = 100;

export interface WorkerOptions {
  storage: Storage;
  jobs: Jobs;
  connections: Connections;
  /** For a run that names none. */
  concurrency: number;
  executors: Record<RunKind, Executor>;
  log: Logger;
}

/** Takes runs from the queue until the function that it returns is called. */
export async function startWorker({
  storage,
  jobs,
  connections,
  concurrency,
  executors,
  log,
}: WorkerOptions): Promise<() => Promise<void>> {
  const { db } = storage;
  // Each commit adds to the project's row of spending.
  const draws = new GroupCommit(storage, storeDraws, { lanesAProject: 1 });
  const bench: Workbench = { db, jobs, connections, concurrency, draws };
  const active = new Map<string, { interrupt: AbortController; ended: Promise<void> }>();
  const report = (err: unknown): void => log.error({ err }, 'The worker hit an error');
  let stopping = false;

  async function attend(run: ClaimedRun, interrupt: AbortController): Promise<void> {
    const stopHeartbeat = repeat(HEARTBEAT_MS, async () => (await renewLease(db, run)) || interrupt.abort(), report);
    try {
      if (run.takeovers > MAX_TAKEOVERS) throw new Error(`Its workers died ${MAX_TAKEOVERS} times.`);
      await executors[run.kind](bench, run, interrupt.signal);
    } catch (err) {
      if (interrupt.signal.aborted || isOutage(err)) await releaseLease(db, run);
      // Such as a provider that was removed after the run was queued.
      else if (err instanceof AppError) await endRun(db, run, { status: 'failed', error: err.message });
      else {
        log.error({ err, runId: run.id }, 'A run failed');
        await endRun(db, run, {
          status: 'failed',
          error: "An internal error ended the run. The worker's log has the cause.",
        });
      }
    } finally {
      await stopHeartbeat();
    }
  }

  /** Returns whether the queue had a run. A worker with no room leaves it to another. */
  async function takeNext(): Promise<boolean> {
    const runId = active.size < RUNS_AT_ONCE ? await jobs.next() : undefined;
    const run = runId && !active.has(runId) && (await claimRun(db, runId));
    if (run) {
      const interrupt = new AbortController();
      const ended = attend(run, interrupt)
        .catch(report)
        .then(() => {
          active.delete(run.id);
          jobs.wake();
        });
      active.set(run.id, { interrupt, ended });
    }
    return runId !== undefined;
  }

  async function work(): Promise<void> {
    while (!stopping) if (!(await takeNext().catch(report))) await jobs.pause();
  }

  async function sweep(): Promise<void> {
    const runIds = await findUnattendedRuns(db);
    for (const runId of runIds) await jobs.enqueue(db, runId);
    if (runIds.length) jobs.wake();
  }

  if (storage.embedded) await expireAllLeases(db);
  await sweep();
  const working = work();
  const stopSweeping = repeat(SWEEP_MS, sweep, report);

  return async () => {
    stopping = true;
    jobs.wake();
    await Promise.all([working, stopSweeping()]);
    for (const { interrupt } of active.values()) interrupt.abort();
    await Promise.all([...active.values()].map(({ ended }) => ended));
  };
}
