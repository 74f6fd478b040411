import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, type ErrorCode, messageOf } from '../lib/errors.ts';
import { isJsonObject, stringifyJson, tryParseJson } from '../lib/json.ts';
import type { RunHead } from '../runs/schemas.ts';
import { isUnderWay } from '../runs/status.ts';

const REQUEST_TIMEOUT_MS = 60_000;
const LONGEST_POLL_MS = 2000;
/** A wait outlives a restart of the server. */
const TOLERATED_OUTAGE_MS = 60_000;

/** A route whose names stay one segment each. */
export const apiPath = (parts: TemplateStringsArray, ...names: string[]): string =>
  String.raw(parts, ...names.map(encodeURIComponent));

/** How commands call a Goldtrace server. */
export class ApiClient {
  readonly url: string;
  readonly #key: string;
  readonly #timeoutMs: number;

  constructor(url: string, key: string, { timeoutMs = REQUEST_TIMEOUT_MS } = {}) {
    this.#timeoutMs = timeoutMs;
    this.url = url.replace(/\/+$/, '');
    this.#key = key;
  }

  static fromEnvironment(
    { GOLDTRACE_URL, GOLDTRACE_API_KEY }: NodeJS.ProcessEnv,
    options?: { timeoutMs: number },
  ): ApiClient {
    const key = GOLDTRACE_API_KEY?.trim();
    if (!key) throw new AppError('invalid_input', 'Set GOLDTRACE_API_KEY to a key of your Goldtrace server.');
    return new ApiClient(GOLDTRACE_URL || 'http://127.0.0.1:4318', key, options);
  }

  async call<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
    const { status, bytes } = await this.#send(method, path, body);
    const reply = tryParseJson(bytes.toString());
    if (status === 204 || (status === 200 && isJsonObject(reply))) return reply as Reply;
    throw this.#failure(status, reply);
  }

  async download(path: string): Promise<Buffer> {
    const { status, bytes, headers } = await this.#send('GET', path, undefined);
    if (status === 200 && headers.has('content-disposition')) return bytes;
    throw this.#failure(status, tryParseJson(bytes.toString()));
  }

  /** Polls a run or a release check. Past `timeoutMs` it returns one that is still under way. */
  async wait<Run extends RunHead>(
    path: string,
    { timeoutMs = Infinity, onProgress }: { timeoutMs?: number; onProgress?: (run: Run) => void } = {},
  ): Promise<Run> {
    const started = Date.now();
    for (let answered = started; ; await sleep(Math.min(LONGEST_POLL_MS, 25 + (Date.now() - started) / 10))) {
      try {
        const run = await this.call<Run>('GET', path);
        answered = Date.now();
        if (!isUnderWay(run) || answered - started >= timeoutMs) return run;
        onProgress?.(run);
      } catch (error) {
        if (!(error instanceof AppError) || error.code !== 'unavailable' || Date.now() - answered > TOLERATED_OUTAGE_MS)
          throw error;
      }
    }
  }

  #failure(status: number, reply: unknown): AppError {
    if (isJsonObject(reply) && isJsonObject(reply.error))
      return new AppError(reply.error.code as ErrorCode, String(reply.error.message));
    return new AppError(
      'unavailable',
      `${this.url} answered ${status}, and not as a Goldtrace server does. Check GOLDTRACE_URL.`,
    );
  }

  async #send(
    method: string,
    path: string,
    body: unknown,
  ): Promise<{ status: number; headers: Headers; bytes: Buffer }> {
    try {
      const response = await fetch(this.url + path, {
        method,
        headers: { authorization: `Bearer ${this.#key}`, 'content-type': 'application/json' },
        body: body === undefined ? undefined : stringifyJson(body),
        signal: AbortSignal.timeout(this.#timeoutMs),
      });
      return { status: response.status, headers: response.headers, bytes: Buffer.from(await response.arrayBuffer()) };
    } catch (error) {
      throw new AppError(
        'unavailable',
        `Cannot reach ${this.url}: ${messageOf((error as Error).cause ?? error)}. Check GOLDTRACE_URL.`,
      );
    }
  }
}
