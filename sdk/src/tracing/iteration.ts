type Open = () => AsyncIterator<unknown>;

/**
 * Puts `tap` between an async iterable and its first reader, in place, so that the app gets the object it expects.
 * Says whether `value` is such an iterable.
 */
export function tapIteration(value: unknown, tap: (open: Open) => AsyncIterator<unknown>): boolean {
  const stream = Object(value) as { iterator?: Open; tee?: unknown; [Symbol.asyncIterator]?: Open };
  // In openai 6 every read starts at the private `iterator`, and tee() skips `Symbol.asyncIterator`.
  // In openai 7 every read starts at the stream's own `Symbol.asyncIterator`, which skips `iterator`.
  const usesIterator = stream.iterator && stream.tee && !Object.hasOwn(stream, Symbol.asyncIterator);
  const key = usesIterator ? 'iterator' : Symbol.asyncIterator;
  const open = stream[key];
  if (typeof open !== 'function') return false;

  return Reflect.set(stream, key, (...args: []) => {
    // A second loop gets the stream's own error, which is no failure of the call.
    stream[key] = open;
    return tap(() => open.apply(stream, args));
  });
}
