import { setTimeout as sleep } from 'node:timers/promises';

/** Runs `task` with a pause before each turn. The function returned stops it and waits for its last turn. */
export function repeat(
  pauseMs: number,
  task: () => Promise<unknown>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stopping = new AbortController();
  const turns = (async () => {
    while (await sleep(pauseMs, true, { signal: stopping.signal }).catch(() => false)) await task().catch(onError);
  })();
  return () => {
    stopping.abort();
    return turns;
  };
}
