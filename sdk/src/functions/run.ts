import { randomHex } from '../ids.ts';
import type { Recorder } from '../tracing/recorder.ts';
import { runInScope } from '../tracing/scope.ts';
import { linkTraceId } from '../tracing/trace-id.ts';
import { formatTraceparent } from '../tracing/traceparent.ts';
import { Step } from './step.ts';
import { followStream } from './streams.ts';
import type { SpanHandle, SpanOptions } from './types.ts';

export function startSpan(recorder: Recorder, options: () => SpanOptions): SpanHandle {
  return recorder.guard(() => new Step(recorder, options()))?.handle ?? idleHandle();
}

/** Runs `work` in a span that ends with its result, or when the promise or stream that it returns does. */
export function runInSpan<Result>(
  recorder: Recorder,
  options: () => SpanOptions,
  work: (span: SpanHandle) => Result,
): Result {
  const step = recorder.guard(() => new Step(recorder, options()));
  if (!step) return work(idleHandle());

  return runInScope(step.scope, () => {
    try {
      return follow(step, work(step.handle)) as Result;
    } catch (error) {
      return rethrow(step, error);
    }
  });
}

export function wrapFunction<Work extends (...args: never[]) => unknown>(
  recorder: Recorder,
  work: Work,
  options: SpanOptions,
): Work {
  // A proxy keeps `name`, `length` and any properties, which frameworks read.
  return new Proxy(work, {
    apply(_work, self: unknown, args: unknown[]): unknown {
      const describe = (): SpanOptions => {
        const captured = options.capture === false ? undefined : args.length > 1 ? args : args[0];
        return { ...options, name: options.name ?? work.name, input: options.input ?? captured };
      };
      return runInSpan(recorder, describe, (): unknown => Reflect.apply(work, self, args));
    },
  });
}

function follow(step: Step, result: unknown): unknown {
  if (!step.recorder.guard(() => typeof (result as PromiseLike<unknown> | undefined)?.then === 'function')) {
    return settle(step, result);
  }
  const followed = Promise.resolve(result).then(
    (value) => settle(step, value),
    (error: unknown) => rethrow(step, error),
  );
  // A provider's promise has helpers that the app may use, so it is returned as it is. For any other, returning the
  // new one keeps an ignored failure an unhandled rejection, and runs a lazy query only once.
  const hasHelpers = result instanceof Promise && result.constructor !== Promise;
  if (hasHelpers) followed.catch(() => {});
  const returned = hasHelpers ? result : followed;
  linkTraceId(returned, step.span.traceId);
  return returned;
}

function settle(step: Step, result: unknown): unknown {
  const stream = step.recorder.guard(() => followStream(step, result));
  if (stream) linkTraceId(stream, step.span.traceId);
  else step.complete(result);
  return stream ?? result;
}

function rethrow(step: Step, error: unknown): never {
  step.recorder.guard(() => linkTraceId(error, step.span.traceId));
  step.fail(error);
  throw error;
}

/** For options that could not be read. The app's function runs all the same. */
function idleHandle(): SpanHandle {
  const traceId = randomHex(16);
  return { traceId, traceparent: formatTraceparent(traceId, randomHex(8)), set() {}, end() {} };
}
