import { types } from 'node:util';
import { tapIteration } from '../tracing/iteration.ts';
import { runInScope } from '../tracing/scope.ts';
import type { Step } from './step.ts';
import { StreamedOutput } from './streamed-output.ts';

type Next = IteratorResult<unknown>;
type AnyIterator = Iterator<unknown> | AsyncIterator<unknown>;

/** Node's `Readable`, or the stream helper of a provider's client. */
interface Emitter {
  once?: (event: string, listener: () => void) => unknown;
  errored?: unknown;
  aborted?: boolean;
  readableAborted?: boolean;
}

/** If `result` is a stream, makes `step` last until its end, and gives the stream for the app. */
export function followStream(step: Step, result: unknown): object | undefined {
  const isGenerator = types.isGeneratorObject(result);
  if (!isGenerator && !(Symbol.asyncIterator in Object(result))) return undefined;
  const output = new StreamedOutput(step);

  if (result instanceof ReadableStream) return followWebStream(result, step, output);
  if (isGenerator) {
    // The methods are set on the generator itself, so that loops, `yield*` and manual reads all pass through them.
    const methods = observe(result, step, output);
    for (const [name, value] of Object.entries(methods)) Object.defineProperty(result, name, { value, writable: true });
    output.abandonment.watch(result);
    return result;
  }

  let isIterated = false;
  const isTapped = tapIteration(result, (open) => {
    isIterated = true;
    const iterator = { ...observe(runInScope(step.scope, open), step, output), [Symbol.asyncIterator]: () => iterator };
    output.abandonment.watch(iterator);
    return iterator as AsyncIterator<unknown>;
  });
  if (!isTapped) return undefined;
  output.abandonment.watch(result as object);

  // Its items may be piped or heard as events, and never iterated.
  const emitter = result as Emitter;
  const onEnd = (): void => {
    if (isIterated) return;
    if (emitter.errored && !emitter.aborted)
      output.fail(emitter.errored === true ? 'The stream failed.' : emitter.errored);
    else if (emitter.aborted || emitter.readableAborted) output.cancel();
    else output.complete();
  };
  for (const event of ['end', 'close']) emitter.once?.(event, onEnd);
  return emitter;
}

/** The methods of an iterator, reporting to `output`. A generator's body runs in its reader's scope unless given another. */
function observe(iterator: AnyIterator, step: Step, output: StreamedOutput): AnyIterator {
  const onError = (error: unknown): never => {
    output.fail(error);
    throw error;
  };
  const method = (name: 'next' | 'return' | 'throw') => {
    const original = iterator[name] as ((value: unknown) => Next | Promise<Next>) | undefined;
    const onNext = (next: Next): Next => {
      if (!next.done) output.add(next.value);
      else if (name === 'return') output.cancel();
      else output.complete(next.value);
      return next;
    };
    return (value?: unknown): Next | Promise<Next> => {
      try {
        if (!original) return name === 'throw' ? onError(value) : onNext({ done: true, value });
        const next = runInScope(step.scope, () => original.call(iterator, value));
        return 'then' in next ? next.then(onNext, onError) : onNext(next);
      } catch (error) {
        return onError(error);
      }
    };
  };
  return { next: method('next'), return: method('return'), throw: method('throw') } as AnyIterator;
}

/** Readers and pipes reach a web stream's data directly, so the app gets a new stream. It reads only when the app does. */
function followWebStream(source: ReadableStream<unknown>, step: Step, output: StreamedOutput): ReadableStream {
  const reader = source.getReader();
  const items = observe({ next: () => reader.read() as Promise<Next> }, step, output);
  const stream = new ReadableStream<unknown>(
    {
      async pull(controller) {
        const next = await items.next();
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
      cancel(reason) {
        output.cancel();
        return reader.cancel(reason);
      },
    },
    { highWaterMark: 0 },
  );
  output.abandonment.watch(reader);
  return stream;
}
