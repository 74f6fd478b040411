import { AsyncLocalStorage } from 'node:async_hooks';
import type { Generate } from '@goldtrace/sdk';
import { isHeldOut } from '../../../sdk/src/tracing/draws.ts';
import { parseTraceparent } from '../../../sdk/src/tracing/traceparent.ts';

const inHeldOutDraw = new AsyncLocalStorage<boolean>();

function muteInHeldOutDraws(stream: NodeJS.WriteStream): void {
  const write = stream.write.bind(stream) as (...args: unknown[]) => boolean;
  stream.write = (...args: unknown[]): boolean => {
    if (!inHeldOutDraw.getStore()) return write(...args);
    // The writer may be waiting for its callback.
    return write(
      '',
      args.find((arg) => typeof arg === 'function'),
    );
  };
}

/** A module runs in our process, so what it logs of a held-out case would stand in the CI job's log. */
export function silentWhenHeldOut(generate: Generate): Generate {
  muteInHeldOutDraws(process.stdout);
  muteInHeldOutDraws(process.stderr);
  return (input, draw) =>
    inHeldOutDraw.run(isHeldOut(parseTraceparent(draw.traceparent)?.traceId), generate, input, draw);
}
