import { setTimeout as sleep } from 'node:timers/promises';

/** Runs `task` with a pause before each turn. The function returned stops it and waits for its last turn. */
export function repeat(
  pauseMs: number,
  task: (stopping: AbortSignal) => Promise<unknown>,
  onError: (error: unknown) => void,
): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const turns = (async () => {
    while (await sleep(pauseMs, true, { signal }).catch(() => false)) await task(signal).catch(onError);
  })();
  return () => {
    stopping.abort();
    return turns;
  };
}
