import { tapIteration } from '../tracing/iteration.ts';
import type { Call } from './call.ts';
import { tapResponse } from './raw-stream.ts';

type Transform = (data: unknown, exchange: unknown) => unknown;

interface Exchange {
  response: Response;
  controller: AbortController;
}

/** openai's `APIPromise`, which reads the body only once it is awaited. Only `asResponse` is public. */
interface ApiPromise extends Promise<unknown> {
  asResponse(): Promise<Response>;
  parse(): Promise<unknown>;
  responsePromise: Promise<Exchange>;
  _thenUnwrap(transform: Transform): ApiPromise;
}

/**
 * Ends `call` with the outcome of `result`, which is changed in place and so keeps its class and helpers.
 * Awaiting it here would use up the body that `asResponse()` and the helpers need, so this waits for the app to choose.
 */
export function followResult(result: unknown, call: Call): void {
  let isParsing = false;
  let hasData = false;
  let rawResponse: Response | undefined;

  const onError = (error: unknown): void => call.fail(error);
  const onData = (data: unknown): unknown => {
    call.link(data);
    if (hasData) return data;
    hasData = true;
    if (call.streamed && tapStream(data, call)) call.cancelWithout(data as object);
    else call.complete(data);
    return data;
  };

  const follow = (promise: ApiPromise): ApiPromise => {
    call.link(promise);
    const { parse, asResponse, _thenUnwrap } = promise;
    // Every way of awaiting goes through this. Setting `then` on a promise would slow all of the process's promises in V8.
    promise.parse = () => {
      isParsing = true;
      promise.parse = parse;
      const parsed = parse.call(promise);
      // Subscribing ahead of the app means that the span has ended by the time the app resumes.
      parsed.then(onData, onError);
      return parsed;
    };
    // completions.parse() can throw on a reply that was billed, so the reply is read before its transform.
    promise._thenUnwrap = (transform) =>
      follow(_thenUnwrap.call(promise, (data, exchange) => transform(onData(data), exchange)));
    promise.asResponse = async () => {
      let response = await asResponse.call(promise);
      if (call.streamed && !isParsing) {
        response = rawResponse ??= tapResponse(response, (await promise.responsePromise).controller, call);
      }
      call.link(response);
      return response;
    };
    return promise;
  };

  if (!isApiPromise(result)) {
    // A test double, or another library's wrapper.
    call.link(result);
    Promise.resolve(result).then(onData).catch(onError);
    return;
  }

  follow(result)
    .responsePromise.then((exchange) => {
      const { response, controller } = exchange;
      if (call.streamed) {
        call.cancelOn(controller.signal);
        return call.cancelWithout(exchange);
      }
      // The app wants the raw body, or will await later, or never. None of those may change the trace.
      if (!isParsing) call.completeFrom(response.clone().json());
    })
    .catch(onError);
}

function tapStream(data: unknown, call: Call): boolean {
  return tapIteration(data, (open) => call.tap({ [Symbol.asyncIterator]: open }, (chunk) => chunk));
}

function isApiPromise(value: unknown): value is ApiPromise {
  return (value as Partial<ApiPromise> | undefined)?.responsePromise instanceof Promise;
}
