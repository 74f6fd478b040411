import { closeSync, constants } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AppError } from '../../lib/errors.ts';
import { isLocked, lockFileIn, tryLockFile } from './lock.ts';

const TRIES = 5;
const LOG = 'pg_wal';
const CONTROL_FILE = 'global/pg_control';

export const databaseIn = (dataDir: string): string => join(dataDir, 'postgres');
const snapshotIn = (dataDir: string): string => join(dataDir, 'snapshot');
const snapshotLockIn = (dataDir: string): string => join(dataDir, 'snapshot.lock');
const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true });

/** A checkpoint makes a copy start again, so the server puts its own off while this holds. */
export const isBeingCopied = (dataDir: string): Promise<boolean> => isLocked(snapshotLockIn(dataDir));

/** One that a killed backup left would keep what is erased later. */
export async function removeStaleSnapshot(dataDir: string): Promise<void> {
  if (!(await isBeingCopied(dataDir))) await remove(snapshotIn(dataDir));
}

/** A file that goes meanwhile was dropped, and the log says so too. */
function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

async function copyFolder(from: string, to: string, except?: string): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 });
  for (const entry of (await readdir(from, { withFileTypes: true }).catch(unlessGone)) ?? []) {
    if (entry.name === except) continue;
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) await copyFolder(source, target);
    else await copyFile(source, target, constants.COPYFILE_FICLONE).catch(unlessGone);
  }
}

/**
 * PostgreSQL's way of copying a live database. The files may be torn, but the log is copied after them and holds a
 * whole image of each page that changed since the last checkpoint. So opening the copy recovers it, as after a crash.
 * That holds as long as no checkpoint has dropped that log meanwhile, which the control file shows.
 */
async function tryCopy(from: string, to: string): Promise<boolean> {
  await remove(to);
  const control = await readFile(join(from, CONTROL_FILE));
  await copyFolder(from, to, LOG);
  await copyFolder(join(from, LOG), join(to, LOG));
  await writeFile(join(to, CONTROL_FILE), control);
  return control.equals(await readFile(join(from, CONTROL_FILE)));
}

/** Lends a data folder that no server has open: this one, or else a copy of it. The server is never held up. */
export async function withUnusedFolder<Result>(
  dataDir: string,
  work: (dataDir: string) => Promise<Result>,
): Promise<Result> {
  if (!(await isLocked(lockFileIn(dataDir)))) return work(dataDir);
  const lock = await tryLockFile(snapshotLockIn(dataDir));
  if (lock === undefined) throw new AppError('conflict', `Another backup of ${dataDir} is under way.`);
  const copy = snapshotIn(dataDir);
  try {
    for (let tries = 0; tries < TRIES; tries++)
      if (await tryCopy(databaseIn(dataDir), databaseIn(copy))) return await work(copy);
    throw new AppError('overloaded', 'The database changes faster than it can be copied. Try again at a quieter time.');
  } finally {
    await remove(copy);
    closeSync(lock);
  }
}
