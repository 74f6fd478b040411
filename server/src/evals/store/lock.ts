import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { AppError } from '../../lib/errors.ts';

const LOCK = 'lock';

function isAlive(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export const unlockRun = (folder: string): void => rmSync(join(folder, LOCK), { force: true });

/** Two processes in one run would pay for each cell twice, and count it twice. A lock that a crash left is taken over. */
export function lockRun(folder: string): void {
  const path = join(folder, LOCK);
  if (existsSync(path)) {
    const [pid, host] = readFileSync(path, 'utf8').split(' ');
    if (host === hostname() && isAlive(Number(pid)))
      throw new AppError(
        'conflict',
        `Run ${basename(folder)} is still running, in process ${pid}. If that is another program, remove ${path}.`,
      );
    unlockRun(folder);
  }
  writeFileSync(path, `${process.pid} ${hostname()}`, { flag: 'wx' });
}
