import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type pg from 'pg';
import { AppError, messageOf } from '../../lib/errors.ts';
import { lockDirectory } from './lock.ts';
import { databaseIn, removeStaleSnapshot } from './snapshot.ts';
import { ThreadSocket } from './socket.ts';
import { Supervisor, THREAD_ENTRY } from './supervisor.ts';

export interface EmbeddedEngine {
  poolConfig: pg.PoolConfig;
  stop(): Promise<void>;
}

/** Creating a database takes several times the memory of using one, and only the end of a process returns all of it. */
async function create(directory: string): Promise<void> {
  await promisify(execFile)(process.execPath, [fileURLToPath(THREAD_ENTRY), directory]).catch(
    (error: Error & { stderr?: string }) => {
      throw new Error(error.stderr?.trim() || error.message);
    },
  );
}

export async function startEmbedded(dataDir: string): Promise<EmbeddedEngine> {
  const root = resolve(dataDir);
  const directory = databaseIn(root);
  if (mkdirSync(root, { recursive: true, mode: 0o700 })) writeFileSync(join(root, '.gitignore'), '*\n');
  const unlock = await lockDirectory(root);

  const supervisor = new Supervisor(directory);
  try {
    await removeStaleSnapshot(root);
    if (!existsSync(directory)) await create(directory);
    await supervisor.running();
  } catch (cause) {
    unlock();
    throw new AppError('unavailable', `Cannot open the database in ${root}. ${messageOf(cause)}`, { cause });
  }

  return {
    poolConfig: {
      stream: () => new ThreadSocket(() => supervisor.running()),
      max: 1,
      idleTimeoutMillis: 0,
      user: 'postgres',
      database: 'postgres',
      ssl: false,
    },
    async stop() {
      await supervisor.stop();
      unlock();
    },
  };
}
