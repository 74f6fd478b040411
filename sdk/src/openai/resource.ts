import { SpanKind, type Attributes } from '@opentelemetry/api';
import { ATTR_GEN_AI_OPERATION_NAME, ATTR_GEN_AI_PROVIDER_NAME } from '@opentelemetry/semantic-conventions/incubating';
import type { WrapOptions } from '../options.ts';
import { stampIn, withStamp } from '../prompts/stamp.ts';
import type { Recorder } from '../tracing/recorder.ts';
import { runInScope, type Placement } from '../tracing/scope.ts';
import { linkTraceId } from '../tracing/trace-id.ts';
import { mergeOptions, optionAttributes } from '../tracing/trace-options.ts';
import { Call } from './call.ts';
import type { Endpoint, RequestBody, Runner } from './endpoint.ts';
import { followResult } from './promise.ts';

type Method = (...args: unknown[]) => unknown;
type RequestOptions = { signal?: AbortSignal | null } | undefined;

/** What the calls of one wrapped client have in common. */
export interface Tracing {
  recorder: Recorder;
  options: WrapOptions;
  /** Those of `options`, for the calls that are in no scope. */
  attributes: Attributes;
  /** Set inside a helper, so that all its calls land in the trace that it has already named. */
  placement?: Placement;
}

/** A view of a resource such as `chat.completions`. `viewClient` gives the traced client that its helpers call. */
export function viewResource(
  resource: object,
  endpoint: Endpoint,
  tracing: Tracing,
  viewClient: (tracing: Tracing) => object,
): object {
  const { recorder } = tracing;
  const methods = resource as Record<string, Method | undefined> & { create: Method };
  const view = Object.create(resource) as Record<string, Method>;

  view.create = (body, options) => {
    const started = recorder.guard(() => startCall(endpoint, tracing, body as RequestBody, options as RequestOptions));
    if (!started) return methods.create(body, options);
    const create = () => methods.create(started.body, options);
    try {
      // An instrumentation of openai would report this call a second time.
      const result = recorder.hasProcessor
        ? runInScope({ ...started.placement, inWrappedCall: true }, create)
        : create();
      recorder.guard(() => followResult(result, started.call));
      return result;
    } catch (error) {
      started.call.fail(error);
      throw error;
    }
  };

  for (const name of endpoint.helpers) {
    const helper = methods[name];
    if (!helper) continue;
    // A helper has no span of its own. It reaches `create` through `_client`, once for each real call.
    view[name] = (...args) => {
      const placement = recorder.placer.place();
      const self = Object.create(resource, { _client: { value: viewClient({ ...tracing, placement }) } }) as object;
      const run = () => helper.apply(self, args);
      // Traced tools join the trace of the rounds that call them. On Node 20 a first scope slows all promises a little.
      const result = name === 'runTools' ? runInScope(placement, run) : run();
      const link = (value: unknown): void => linkTraceId(value, placement.traceId);
      link(result);
      recorder.guard(() => endpoint.watchResults?.(result as Runner, link));
      return result;
    };
  }
  return view;
}

function startCall(
  endpoint: Endpoint,
  tracing: Tracing,
  body: RequestBody,
  request: RequestOptions,
): { call: Call; body: RequestBody; placement: Placement } {
  const { recorder, options } = tracing;
  const { operation } = endpoint;
  const streamed = Boolean(body.stream);
  const withUsage = streamed && options.streamUsage !== false ? endpoint.usageChunk?.askFor(body) : undefined;
  const placement = tracing.placement ?? recorder.placer.place();
  const stamp = stampIn(body.messages ?? body.input);
  const attributes =
    placement.options || stamp
      ? optionAttributes(withStamp(mergeOptions(placement.options ?? {}, options), stamp), recorder.report)
      : tracing.attributes;

  const span = recorder.startSpan(body.model ? `${operation} ${body.model}` : operation, SpanKind.CLIENT, placement);
  span.add(attributes, {
    [ATTR_GEN_AI_OPERATION_NAME]: operation,
    [ATTR_GEN_AI_PROVIDER_NAME]: options.provider ?? 'openai',
  });
  // Read now, because apps and runTools() go on adding to the same list of messages.
  recorder.guard(() => span.add(endpoint.describeRequest(body)));

  const hidesUsage = withUsage !== undefined;
  const call = new Call({ recorder, endpoint, span, streamed, hidesUsage, signal: request?.signal });
  return { call, body: withUsage ?? body, placement };
}
