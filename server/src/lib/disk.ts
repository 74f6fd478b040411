import { closeSync, fsyncSync, openSync } from 'node:fs';

/** Waits until a file, or the names in a directory, would survive a loss of power. */
export function syncToDisk(path: string): void {
  // Windows syncs neither a directory nor a file that is open for reading.
  if (process.platform === 'win32') return;
  const file = openSync(path, 'r');
  fsyncSync(file);
  closeSync(file);
}
