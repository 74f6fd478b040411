import type { Server } from './delivery/config.ts';
import { readFailure, readRefusal } from './delivery/outcome.ts';
import { request } from './delivery/transport.ts';
import { GoldtraceError } from './errors.ts';
import { parseExactJson } from './json.ts';

export interface ApiRequest {
  /** With a body, which is JSON text, it is a POST. */
  body?: string | undefined;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
}

/** Makes one request for a caller that needs the reply. It throws a `GoldtraceError`, or the signal's reason. */
export async function callApi<Reply>(server: Server, path: string, given: ApiRequest): Promise<Reply> {
  const { body, timeoutMs, signal } = given;
  // On Node 20, AbortSignal.any() can lose an AbortSignal.timeout() to the garbage collector.
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(new Error(`no reply in ${timeoutMs} ms`)), timeoutMs).unref();
  const abort = (): void => ending.abort();
  signal?.throwIfAborted();
  signal?.addEventListener('abort', abort);

  let response: Response, reply: unknown;
  try {
    response = await request(server, path, body, ending.signal);
    reply = parseExactJson(await response.text());
  } catch (cause) {
    signal?.throwIfAborted();
    throw readFailure(server.url, cause).error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }

  const { status } = response;
  if (status === 204 || (status === 200 && reply instanceof Object)) return reply as Reply;
  const said = (reply as { error?: { message?: unknown } } | null | undefined)?.error?.message;
  const { code } = readRefusal(server.url, response, reply).error;
  const foreign = `${server.url} answered ${status}, and not as a Goldtrace server does. Check the URL.`;
  throw new GoldtraceError(code, typeof said === 'string' ? said : foreign, { status });
}
