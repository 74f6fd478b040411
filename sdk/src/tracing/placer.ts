import { context, trace, type Context } from '@opentelemetry/api';
import { randomHex } from '../ids.ts';
import type { ScopeOptions } from '../options.ts';
import { isDraw } from './draws.ts';
import { Meter } from './meter.ts';
import { currentScope, type Placement, type Scope } from './scope.ts';
import { mergeOptions } from './trace-options.ts';
import { parseTraceparent } from './traceparent.ts';

/** An OpenTelemetry span of the app's that a processor saw start. */
export interface AppSpan {
  /** Its place in what Goldtrace receives. The app's own exporters see it unchanged. */
  placement: Placement;
  isWanted(): boolean;
  isSent?: boolean;
}

/**
 * Decides which trace a span joins and under which parent, given Goldtrace's scope and the app's active span.
 * Goldtrace's spans are never made active: the app's own would then name a parent that its backend never receives.
 */
export class Placer {
  readonly appSpans = new WeakMap<object, AppSpan>();

  /** The innermost of the current scope and the app's span in `active`. */
  here(active: Context = context.active()): Scope {
    const scope = currentScope();
    const span = trace.getSpan(active);
    const ids = span?.spanContext();
    if (!span || !ids || ids.spanId === scope.appSpanId || !trace.isSpanContextValid(ids)) return scope;

    const { spanId } = ids;
    const seen = this.appSpans.get(span);
    // Nothing leads out of a draw's trace, since its input would then be stored as traffic.
    const leavesDraw = isDraw(scope.traceId) && seen?.placement.traceId !== scope.traceId;
    if (leavesDraw || (!seen && scope.traceId)) return { ...scope, appSpanId: spanId };
    // A span that Goldtrace will not receive is passed over, or it would cut the tree in two.
    const parentSpanId = seen && !seen.isWanted() ? (seen.placement.parentSpanId ?? spanId) : spanId;
    return { ...scope, traceId: seen?.placement.traceId ?? ids.traceId, parentSpanId, appSpanId: spanId };
  }

  /** The scope inside this one that `options` describe. */
  nest({ traceparent, ...options }: ScopeOptions): Scope {
    const outer = this.here();
    const incoming = traceparent ? parseTraceparent(traceparent) : undefined;
    const leavesDraw = isDraw(outer.traceId) && incoming?.traceId !== outer.traceId;
    const scope = { ...outer, ...(!leavesDraw && incoming), options: mergeOptions(outer.options ?? {}, options) };
    if (isDraw(scope.traceId)) scope.meter ??= new Meter();
    return scope;
  }

  /** Begins a trace if `scope` is in none. */
  place(scope: Scope = this.here()): Placement {
    return scope.traceId ? (scope as Placement) : { ...scope, traceId: randomHex(16) };
  }
}
