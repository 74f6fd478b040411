import { GoldtraceError, messageOf } from '../errors.ts';
import { parseJson } from '../json.ts';
import type { Route } from './routes.ts';

/** What a request came to. */
export type Outcome =
  | { type: 'stored'; rejected: number; errors: GoldtraceError[] }
  /** Passes with time. */
  | { type: 'retry'; error: GoldtraceError; retryAfterMs: number }
  /** Either passes with time, or one of the records crashes the server. */
  | { type: 'crashed'; error: GoldtraceError; retryAfterMs: number }
  /** The server was reached and gave no reply. Either passes with time, or the body is too large for the way there. */
  | { type: 'unanswered'; error: GoldtraceError; retryAfterMs: number }
  /** The body was refused, perhaps because of one record. */
  | { type: 'bad-body'; error: GoldtraceError }
  /** No body would fare better. */
  | { type: 'refused'; error: GoldtraceError };

type Failed = Exclude<Outcome, { type: 'stored' }>;

const TEMPORARY_STATUSES = [408, 429];
const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 15_000;
const MAX_RETRY_AFTER_MS = 300_000;

export function backoffMs(earlierFailures: number): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** earlierFailures, MAX_BACKOFF_MS) * (0.5 + Math.random() / 2);
}

export async function readResponse(url: string, route: Route, response: Response): Promise<Outcome> {
  const reply = parseJson(await response.text());
  return response.ok ? readSuccess(url, route, response, reply) : readRefusal(url, response, reply);
}

export function readFailure(url: string, cause: unknown): Failed {
  // fetch says only "fetch failed", and keeps the reason in its own cause.
  const reason = (cause as { cause?: { code?: unknown } } | undefined)?.cause;
  const message = `No reply from ${url}: ${messageOf(reason ?? cause) || messageOf(cause)}`;
  const type = UNREACHABLE.test(String(reason?.code)) ? 'retry' : 'unanswered';
  return { type, error: new GoldtraceError('unavailable', message, { cause }), retryAfterMs: 0 };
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

export function readRefusal(url: string, { status, statusText, headers }: Response, reply: unknown): Failed {
  const body = reply as { message?: string; error?: { message?: string } } | undefined;
  const reason = body?.error?.message ?? body?.message ?? headers.get('location') ?? statusText;
  const message = `${url} replied ${status} (${reason}).`;

  if (status === 401 || status === 403) {
    const advice = `${message} Check the API key and its scope.`;
    return { type: 'refused', error: new GoldtraceError('unauthorized', advice, { status }) };
  }
  if (status >= 500 || TEMPORARY_STATUSES.includes(status)) {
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
