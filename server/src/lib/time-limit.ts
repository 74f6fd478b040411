import { createContext, Script } from 'node:vm';

const TIME_LIMIT_MS = 1000;
const MAX_TIMEOUTS = 5;

export class TimedOut extends Error {
  override readonly name = 'TimedOut';
}

// Only a script can be stopped in the middle of a regex.
const scope = createContext({ job: undefined }) as { job?: () => unknown };
const runJob = new Script('job()');

/** For work that a user's pattern or template could make endless. */
export function inTime<Result>(job: () => Result): Result {
  scope.job = job;
  try {
    return runJob.runInContext(scope, { timeout: TIME_LIMIT_MS }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new TimedOut(`it timed out after ${TIME_LIMIT_MS} ms`);
  } finally {
    scope.job = undefined;
  }
}

/** The same, for one pattern or template over a whole run, where a second for each case would still be hours. */
export function timeLimited(): typeof inTime {
  let timeouts = 0;
  return (job) => {
    if (timeouts >= MAX_TIMEOUTS) throw new TimedOut(`it timed out ${MAX_TIMEOUTS} times, and is no longer tried`);
    try {
      return inTime(job);
    } catch (error) {
      if (error instanceof TimedOut) timeouts++;
      throw error;
    }
  };
}
