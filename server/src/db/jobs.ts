import { setTimeout as sleep } from 'node:timers/promises';
import { CompiledQuery } from 'kysely';
import PgBoss from 'pg-boss';
import type { Logger } from 'pino';
import type { Storage } from './connection.ts';
import { inLongTransaction, lockSchema } from './migrate.ts';
import type { Database } from './tables.ts';

const RUNS = 'runs';
const POLL_MS = 1000;
/** No other process can queue a run in the embedded database, so polling it is only a backstop. */
const EMBEDDED_POLL_MS = 10_000;

/**
 * The queue that hands runs to workers. It fetches instead of using pg-boss's `work`, which does not
 * await its own writes: one that fails in an outage would end the process.
 */
export interface Jobs {
  /** Pass the transaction that makes the run, so that both exist or neither does. A run is never queued twice at once. */
  enqueue(db: Database, runId: string): Promise<void>;
  /** Takes the oldest run off the queue. */
  next(): Promise<string | undefined>;
  /** Waits for the next poll, or until `wake` is called. A call since the last pause counts too. */
  pause(): Promise<void>;
  /** Call it after the commit that queued a run. */
  wake(): void;
  stop(): Promise<void>;
}

export async function openJobs({ pool, embedded }: Storage, log: Logger): Promise<Jobs> {
  const boss = new PgBoss({ db: { executeSql: (text, values) => pool.query(text, values) }, schedule: false });
  boss.on('error', (err) => log.error({ err }, 'The job queue failed'));
  async function install(): Promise<void> {
    await boss.start();
    // A job only hands its run over. The run's lease, not a retry, covers a worker's death.
    await boss.createQueue(RUNS, { name: RUNS, policy: 'short', retryLimit: 0 });
  }
  // The embedded database has no other process to wait for, and no second connection to wait on.
  await (embedded ? install() : inLongTransaction(pool, (client) => lockSchema(client).then(install)));

  let alarm = new AbortController();
  return {
    async enqueue(db, runId) {
      const executeSql = (text: string, values: unknown[]): Promise<{ rows: unknown[] }> =>
        db.executeQuery(CompiledQuery.raw(text, values));
      await boss.send(RUNS, { runId }, { singletonKey: runId, db: { executeSql } });
    },
    async next() {
      const [job] = await boss.fetch<{ runId: string }>(RUNS);
      if (job) await boss.complete(RUNS, job.id);
      return job?.data.runId;
    },
    async pause() {
      await sleep(embedded ? EMBEDDED_POLL_MS : POLL_MS, undefined, { signal: alarm.signal }).catch(
        () => (alarm = new AbortController()),
      );
    },
    wake: () => alarm.abort(),
    stop: () => boss.stop({ graceful: false }),
  };
}
