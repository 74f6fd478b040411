import { setTimeout as sleep } from 'node:timers/promises';
import { AppError, type ErrorCode, messageOf } from '../lib/errors.ts';
import { isJsonObject, stringifyJson, tryParseJson } from '../lib/json.ts';
import type { RunHead } from '../runs/schemas.ts';

const REQUEST_TIMEOUT_MS = 60_000;
const LONGEST_POLL_MS = 2000;
/** A wait outlives a restart of the server. */
const TOLERATED_OUTAGE_MS = 60_000;

export const isUnderWay = ({ status }: RunHead): boolean => status === 'queued' || status === 'running';

/** How commands call a Goldtrace server. */
export class ApiClient {
  readonly url: string;
  readonly #key: string;

  constructor(url: string, key: string) {
    this.url = url.replace(/\/+$/, '');
    this.#key = key;
  }

  static fromEnvironment({ GOLDTRACE_URL, GOLDTRACE_API_KEY }: NodeJS.ProcessEnv): ApiClient {
    const key = GOLDTRACE_API_KEY?.trim();
    if (!key) throw new AppError('invalid_input', 'Set GOLDTRACE_API_KEY to a key of your Goldtrace server.');
    return new ApiClient(GOLDTRACE_URL || 'http://127.0.0.1:4318', key);
  }

  async call<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
    const { status, text } = await this.#send(method, path, body).catch((error: unknown) => {
      throw new AppError(
        'unavailable',
        `Cannot reach ${this.url}: ${messageOf((error as Error).cause ?? error)}. Check GOLDTRACE_URL.`,
      );
    });
    const reply = tryParseJson(text);
    if (status === 204 || (status === 200 && isJsonObject(reply))) return reply as Reply;
    if (isJsonObject(reply) && isJsonObject(reply.error))
      throw new AppError(reply.error.code as ErrorCode, String(reply.error.message));
    throw new AppError(
      'unavailable',
      `${this.url} answered ${status}, and not as a Goldtrace server does. Check GOLDTRACE_URL.`,
    );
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
        if (!isUnderWay(run) || answered - started > timeoutMs) return run;
        onProgress?.(run);
      } catch (error) {
        if (!(error instanceof AppError) || error.code !== 'unavailable' || Date.now() - answered > TOLERATED_OUTAGE_MS)
          throw error;
      }
    }
  }

  async #send(method: string, path: string, body: unknown): Promise<{ status: number; text: string }> {
    const response = await fetch(this.url + path, {
      method,
      headers: { authorization: `Bearer ${this.#key}`, 'content-type': 'application/json' },
      body: body === undefined ? undefined : stringifyJson(body),
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    return { status: response.status, text: await response.text() };
  }
}
