import { AsyncLocalStorage } from 'node:async_hooks';
import type { SpanHandle } from '../functions/types.ts';
import type { TraceOptions } from '../options.ts';
import { isDraw, joinDraw } from './draws.ts';
import type { Meter } from './meter.ts';

/** What the spans that start here inherit. */
export interface Scope {
  options?: TraceOptions | undefined;
  /** Unset outside any trace, where each span begins its own. */
  traceId?: string | undefined;
  parentSpanId?: string | undefined;
  /** The app's OpenTelemetry span that was active when the two ids were set. Any other one began later. */
  appSpanId?: string | undefined;
  span?: SpanHandle | undefined;
  /** Inside a wrapped OpenAI call, whose span already says all that another library's would. */
  inWrappedCall?: boolean | undefined;
  /** Set inside a draw. */
  meter?: Meter | undefined;
}

/** A scope whose trace is known. */
export type Placement = Scope & { traceId: string };

// One for the process, so that every client and both module formats see a scope that any of them opened.
const STORAGE = Symbol.for('goldtrace.scope');
const shared = globalThis as { [STORAGE]?: AsyncLocalStorage<Scope> };
const storage = (shared[STORAGE] ??= new AsyncLocalStorage());

const NO_SCOPE: Scope = {};

export function currentScope(): Scope {
  return storage.getStore() ?? NO_SCOPE;
}

export function runInScope<Result>(scope: Scope, work: () => Result): Result {
  const { traceId, parentSpanId } = scope;
  return storage.run(scope, isDraw(traceId) && parentSpanId ? () => joinDraw(traceId, parentSpanId, work) : work);
}
