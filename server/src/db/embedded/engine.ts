import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import type pg from 'pg';
import { lockDirectory } from './lock.ts';
import { ThreadSocket } from './socket.ts';
import type { ThreadOptions } from './thread.ts';

export interface EmbeddedEngine {
  poolConfig: pg.PoolConfig;
  stop(): Promise<void>;
}

// The build puts the thread's entry beside the bundle that holds this file.
const spawn = (workerData: ThreadOptions): Worker =>
  new Worker(new URL('./embedded-thread.js', import.meta.url), { workerData });

/** Runs PGlite on a thread of its own, since its queries block the thread that makes them. */
export async function startEmbedded(dataDir: string): Promise<EmbeddedEngine> {
  const root = resolve(dataDir);
  const directory = join(root, 'postgres');
  if (mkdirSync(root, { recursive: true, mode: 0o700 })) writeFileSync(join(root, '.gitignore'), '*\n');
  const unlock = await lockDirectory(root);

  // Creating a database takes several times the memory of using one, and only a thread's end returns it.
  if (!existsSync(directory)) await once(spawn({ directory, task: 'create' }), 'exit');
  const thread = spawn({ directory, task: 'serve' });
  // From here on nothing handles the thread's errors. They end the process, and the next start recovers.
  await once(thread, 'message');

  return {
    poolConfig: {
      stream: () => new ThreadSocket(thread),
      max: 1,
      idleTimeoutMillis: 0,
      user: 'postgres',
      database: 'postgres',
      ssl: false,
    },
    async stop() {
      thread.postMessage('stop');
      await once(thread, 'exit');
      unlock();
    },
  };
}
