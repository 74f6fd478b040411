import { createContext, Script } from 'node:vm';

const TIME_LIMIT_MS = 1000;
const MAX_OVERRUNS = 5;

/** Of time or of memory. */
export class OverLimit extends Error {
  override readonly name = 'OverLimit';
}

// Only a script can be stopped in the middle of a regex.
const scope = createContext({ job: undefined }) as { job?: () => unknown };
const runJob = new Script('job()');

/** For work that a user's pattern or template could make endless. */
export function inTime<Result>(job: () => Result, limitMs = TIME_LIMIT_MS): Result {
  scope.job = job;
  try {
    return runJob.runInContext(scope, { timeout: limitMs }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new OverLimit(`it timed out after ${limitMs} ms`);
  } finally {
    scope.job = undefined;
  }
}

/** The same, for one pattern or template over a whole run, where a second for each case would still be hours. */
export function timeLimited(): typeof inTime {
  const overruns: string[] = [];
  return (job) => {
    if (overruns.length >= MAX_OVERRUNS)
      throw new OverLimit(`${overruns.at(-1)}. After ${MAX_OVERRUNS} such cases, it is no longer tried`);
    try {
      return inTime(job);
    } catch (error) {
      if (error instanceof OverLimit) overruns.push(error.message);
      throw error;
    }
  };
}
