import { Worker } from 'node:worker_threads';
import { DatabaseDown } from '../outages.ts';
import type { ThreadMessage } from './thread.ts';

/** A start takes about a second of CPU, so one that failed is not tried again for each request. */
const RESTART_PAUSE_MS = 3000;

// The build puts the thread's entry beside the bundle that holds this file.
export const THREAD_ENTRY = new URL('./embedded-thread.js', import.meta.url);

export interface RunningThread {
  worker: Worker;
  /** Resolves with the cause. */
  ended: Promise<DatabaseDown>;
}

/**
 * Keeps PGlite running on a thread, since its queries block the thread that makes them. After a crash, such as on a
 * full disk, the next connection starts it again and it recovers from its log, as a PostgreSQL server would.
 */
export class Supervisor {
  readonly #directory: string;
  #thread: Promise<RunningThread> | undefined;

  constructor(directory: string) {
    this.#directory = directory;
  }

  running(): Promise<RunningThread> {
    return (this.#thread ??= this.#start());
  }

  async stop(): Promise<void> {
    const thread = await this.#thread?.catch(() => undefined);
    thread?.worker.postMessage('stop');
    await thread?.ended;
  }

  #start(): Promise<RunningThread> {
    const worker = new Worker(THREAD_ENTRY, { argv: [this.#directory] });
    let cause: string | undefined;
    let ready = false;
    worker.on('error', (error) => (cause ??= error.message));
    const ended = new Promise<DatabaseDown>((resolve) => {
      worker.on('exit', () => {
        if (ready) this.#thread = undefined;
        else setTimeout(() => (this.#thread = undefined), RESTART_PAUSE_MS).unref();
        resolve(new DatabaseDown(`The embedded database stopped: ${cause ?? 'it was closed'}`));
      });
    });
    return new Promise((resolve, reject) => {
      worker.on('message', (message: ThreadMessage) => {
        if (message !== 'ready') return void (cause ??= message.crash);
        ready = true;
        resolve({ worker, ended });
      });
      void ended.then(reject);
    });
  }
}
