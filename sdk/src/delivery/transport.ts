import { context, ROOT_CONTEXT } from '@opentelemetry/api';
import { suppressTracing } from '@opentelemetry/core';
import { GoldtraceError, messageOf } from '../errors.ts';
import { parseJson } from '../json.ts';
import type { Server } from './config.ts';
import type { Route } from './routes.ts';

export type Outcome =
  | { type: 'stored'; rejected: number; errors: GoldtraceError[] }
  /** Passes with time. */
  | { type: 'retry'; error: GoldtraceError; retryAfterMs: number }
  /** Either passes with time, or one of the records crashes the server. */
  | { type: 'crashed'; error: GoldtraceError; retryAfterMs: number }
  /** The body was refused, perhaps because of one record. */
  | { type: 'bad-body'; error: GoldtraceError }
  /** No body would fare better. */
  | { type: 'refused'; error: GoldtraceError };

const TEMPORARY_STATUSES = new Set([408, 429, 502, 503, 504]);
const COMMA = Buffer.from(',');
const MAX_RETRY_AFTER_MS = 300_000;

/** Makes one request and says what to do next. Never rejects. */
export async function post(server: Server, route: Route, records: Buffer[], timeoutMs: number): Promise<Outcome> {
  const url = server.url + route.path;
  try {
    // The app's HTTP instrumentation would otherwise add this request to whichever trace started the timer.
    const response = await context.with(suppressTracing(ROOT_CONTEXT), () =>
      fetch(url, {
        method: 'POST',
        headers: { authorization: `Bearer ${server.apiKey}`, 'content-type': 'application/json' },
        body: bodyOf(route, records),
        // Following a redirect can turn the POST into a GET, whose 200 stores nothing.
        redirect: 'manual',
        signal: AbortSignal.timeout(timeoutMs),
      }),
    );
    const reply = parseJson(await response.text());
    return response.ok ? readSuccess(url, route, response, reply) : readFailure(url, response, reply);
  } catch (cause) {
    // fetch says only "fetch failed", and keeps the reason in its own cause.
    const reason = messageOf((cause as Error | undefined)?.cause ?? cause) || messageOf(cause);
    const error = new GoldtraceError('unavailable', `No reply from ${url}: ${reason}`, { cause });
    return { type: 'retry', error, retryAfterMs: 0 };
  }
}

function bodyOf({ prefix, suffix }: Route, records: Buffer[]): Buffer {
  const parts: Buffer[] = [];
  for (const record of records) parts.push(parts.length === 0 ? Buffer.from(prefix) : COMMA, record);
  return Buffer.concat([...parts, Buffer.from(suffix)]);
}

function readSuccess(url: string, route: Route, { status }: Response, reply: unknown): Outcome {
  const refusals = reply && typeof reply === 'object' ? route.readReply(reply) : undefined;
  if (!refusals) {
    const message = `${url} replied ${status}, but not as a Goldtrace server does. Check the URL.`;
    return { type: 'refused', error: new GoldtraceError('rejected', message, { status }) };
  }
  const errors = [...new Set(refusals.messages)].map(
    (message) => new GoldtraceError('rejected', `${url} rejected a record: ${message}`, { status }),
  );
  return { type: 'stored', rejected: refusals.count, errors };
}

function readFailure(url: string, { status, statusText, headers }: Response, reply: unknown): Outcome {
  const body = reply as { message?: string; error?: { message?: string } } | undefined;
  const reason = body?.error?.message ?? body?.message ?? headers.get('location') ?? statusText;
  const message = `${url} replied ${status} (${reason}).`;

  if (status === 401 || status === 403) {
    const advice = `${message} Check apiKey or GOLDTRACE_API_KEY, and the key's scope.`;
    return { type: 'refused', error: new GoldtraceError('unauthorized', advice, { status }) };
  }
  if (status >= 500 || TEMPORARY_STATUSES.has(status)) {
    const error = new GoldtraceError('unavailable', message, { status });
    return { type: status === 500 ? 'crashed' : 'retry', error, retryAfterMs: retryAfterMs(headers) };
  }
  if (status === 400 || status === 413) {
    const error = new GoldtraceError(status === 413 ? 'too_large' : 'rejected', message, { status });
    return { type: 'bad-body', error };
  }
  return { type: 'refused', error: new GoldtraceError('rejected', `${message} Check the URL.`, { status }) };
}

/** `Retry-After` is either seconds or a date. */
function retryAfterMs(headers: Headers): number {
  const value = headers.get('retry-after') ?? '0';
  const delayMs = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return delayMs > 0 ? Math.min(delayMs, MAX_RETRY_AFTER_MS) : 0;
}
