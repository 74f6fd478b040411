/** Resolves at the first SIGINT or SIGTERM. Later ones are ignored, because npm passes on one that we also got. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => resolve());
  });
}
