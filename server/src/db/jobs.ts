import { CompiledQuery } from 'kysely';
import PgBoss from 'pg-boss';
import type { Logger } from 'pino';
import type { Storage } from './connection.ts';
import type { Database } from './tables.ts';

const RUNS = 'runs';

/** The queue that hands runs to workers. */
export interface Jobs {
  /** Pass the transaction that makes the run, so that both exist or neither does. A run is never queued twice at once. */
  enqueue(db: Database, runId: string): Promise<void>;
  /** Spares this process's worker the wait for its next poll. Call it after the commit. */
  wake(): void;
  /** Gives `take` one run at a time. */
  work(take: (runId: string) => Promise<void>): Promise<void>;
  stop(): Promise<void>;
}

export async function openJobs({ pool, embedded }: Storage, log: Logger): Promise<Jobs> {
  const boss = new PgBoss({ db: { executeSql: (text, values) => pool.query(text, values) }, schedule: false });
  boss.on('error', (err) => log.error({ err }, 'The job queue failed'));
  await boss.start();
  // A job only hands its run over. The run's lease, not a retry, covers a worker's death.
  await boss.createQueue(RUNS, { name: RUNS, policy: 'short', retryLimit: 0 });

  let workerId: string | undefined;
  const wake = (): void => void (workerId && boss.notifyWorker(workerId));
  return {
    async enqueue(db, runId) {
      const executeSql = (text: string, values: unknown[]): Promise<{ rows: unknown[] }> =>
        db.executeQuery(CompiledQuery.raw(text, values));
      await boss.send(RUNS, { runId }, { singletonKey: runId, db: { executeSql } });
    },
    wake,
    async work(take) {
      // No other process can queue a run in the embedded database, so polling it is only a backstop.
      const options = { pollingIntervalSeconds: embedded ? 10 : 1 };
      workerId = await boss.work<{ runId: string }>(RUNS, options, async (jobs) => {
        for (const { data } of jobs) await take(data.runId);
        wake();
      });
    },
    stop: () => boss.stop({ graceful: false }),
  };
}
