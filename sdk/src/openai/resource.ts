import type { Attributes } from '@opentelemetry/api';
import { ATTR_GEN_AI_OPERATION_NAME } from '@opentelemetry/semantic-conventions/incubating';
import type { Placement, Recorder } from '../tracing/recorder.ts';
import { linkTraceId } from '../tracing/trace-id.ts';
import { Call } from './call.ts';
import type { Endpoint, RequestBody } from './endpoint.ts';
import { followResult } from './promise.ts';

type Method = (...args: unknown[]) => unknown;
type RequestOptions = { signal?: AbortSignal | null } | undefined;
type Runner = { on?: (event: string, listener: (result: unknown) => void) => unknown } | undefined;

/** What the calls of one wrapped client have in common. */
export interface Tracing {
  recorder: Recorder;
  attributes: Attributes;
  streamUsage: boolean;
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
    try {
      const result = methods.create(started.body, options);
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
      const placement = recorder.place();
      const self = Object.create(resource, { _client: { value: viewClient({ ...tracing, placement }) } }) as object;
      const result = helper.apply(self, args) as Runner;
      linkTraceId(result, placement.traceId);
      result?.on?.(endpoint.resultEvent, (completion) => linkTraceId(completion, placement.traceId));
      return result;
    };
  }
  return view;
}

function startCall(
  endpoint: Endpoint,
  { recorder, attributes, streamUsage, placement }: Tracing,
  body: RequestBody,
  options: RequestOptions,
): { call: Call; body: RequestBody } {
  const streamed = Boolean(body.stream);
  const withUsage = streamed && streamUsage ? endpoint.askForUsage(body) : undefined;

  const span = recorder.startSpan(`${endpoint.operation} ${body.model ?? ''}`.trim(), placement ?? recorder.place());
  span.setAttribute(ATTR_GEN_AI_OPERATION_NAME, endpoint.operation).setAttributes(attributes);
  // Read now, because apps and runTools() go on adding to the same list of messages.
  recorder.guard(() => span.setAttributes(endpoint.describeRequest(body)));

  const hidesUsage = withUsage !== undefined;
  const call = new Call({ recorder, endpoint, span, streamed, hidesUsage, signal: options?.signal });
  return { call, body: withUsage ?? body };
}
