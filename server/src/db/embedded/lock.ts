import { closeSync, constants, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '../../lib/errors.ts';

// Windows bars reading a locked range, so the locked byte lies past the text.
const LOCKED_BYTE = 1024;

/** The lock is the operating system's, so it ends with its process, however that ends. Gives the open file, if it was free. */
export async function tryLockFile(path: string): Promise<number | undefined> {
  // A native module, so those who use PostgreSQL never load it. Pinned: 1.6 crashes Node 20.
  const { tryLock } = await import('fs-native-extensions');
  const file = openSync(path, constants.O_RDWR | constants.O_CREAT);
  if (tryLock(file, LOCKED_BYTE, 1)) return file;
  closeSync(file);
  return undefined;
}

export async function isLocked(path: string): Promise<boolean> {
  const file = await tryLockFile(path);
  if (file !== undefined) closeSync(file);
  return file === undefined;
}

export const lockFileIn = (directory: string): string => join(directory, 'goldtrace.lock');

/** Two processes on one PGlite directory corrupt it. Returns the function that releases the lock. */
export async function lockDirectory(directory: string): Promise<() => void> {
  const path = lockFileIn(directory);
  const file = await tryLockFile(path);
  if (file === undefined) {
    throw new AppError(
      'conflict',
      `${directory} is in use by Goldtrace process ${readFileSync(path, 'utf8')}. ` +
        'Stop that process, choose another --data-dir, or set DATABASE_URL to share a PostgreSQL.',
    );
  }
  // Written over the old text, so that it needs no new space on a full disk.
  ftruncateSync(file, writeSync(file, String(process.pid), 0));
  return () => closeSync(file);
}
