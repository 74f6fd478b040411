import type { Call } from './call.ts';

type Open = () => AsyncIterator<unknown>;

/** Routes the chunks of openai's `Stream` through `call`, in place, so that the app gets the object it expects. */
export function tapStream(data: unknown, call: Call): void {
  const stream = Object(data) as { iterator?: Open; [Symbol.asyncIterator]?: Open };
  // In openai 6 every read starts at the private `iterator`, and tee() skips `Symbol.asyncIterator`.
  // In openai 7 every read starts at the stream's own `Symbol.asyncIterator`, which skips `iterator`.
  const key = stream.iterator && !Object.hasOwn(stream, Symbol.asyncIterator) ? 'iterator' : Symbol.asyncIterator;
  const open = stream[key];
  if (!open) return call.complete(data);

  Reflect.set(stream, key, () => {
    // A second loop gets openai's own error, which is no failure of the call.
    stream[key] = open;
    return call.tap({ [Symbol.asyncIterator]: () => open.call(stream) }, (chunk) => chunk);
  });
}
