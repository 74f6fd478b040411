import { closeSync, constants, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { AppError } from '../../lib/errors.ts';

// Windows bars reading a locked range, so the locked byte lies past the text.
const LOCKED_BYTE = 1024;

/**
 * Two processes on one PGlite directory corrupt it. The lock is the operating system's, so it ends
 * with its process, however that ends. Returns the function that releases it.
 */
export async function lockDirectory(directory: string): Promise<() => void> {
  // A native module, so those who use PostgreSQL never load it. Pinned: 1.6 crashes Node 20.
  const { tryLock } = await import('fs-native-extensions');
  const path = join(directory, 'goldtrace.lock');
  const file = openSync(path, constants.O_RDWR | constants.O_CREAT);
  if (!tryLock(file, LOCKED_BYTE, 1)) {
    closeSync(file);
    throw new AppError(
      'conflict',
      `${directory} is in use by Goldtrace process ${readFileSync(path, 'utf8')}. ` +
        'Stop that process, choose another --data-dir, or set DATABASE_URL to share a PostgreSQL.',
    );
  }
  ftruncateSync(file);
  writeSync(file, String(process.pid), 0);
  return () => closeSync(file);
}
