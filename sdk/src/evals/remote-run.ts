import { setTimeout as sleep } from 'node:timers/promises';
import { callApi } from '../api.ts';
import type { Server } from '../delivery/config.ts';
import { backoffMs } from '../delivery/outcome.ts';
import { GoldtraceError } from '../errors.ts';

export const REQUEST_TIMEOUT_MS = 60_000;
const CANCEL_TIMEOUT_MS = 3000;
/** Retries stay frequent, so that holds are renewed soon after a restart. */
const MOST_DOUBLINGS = 3;

/** The requests about one run. Each may be repeated, so each outlives a restart of the server. */
export class RemoteRun {
  readonly #server: Server;
  readonly #path: string;
  readonly #outageTimeoutMs: number;

  constructor(server: Server, path: string, outageTimeoutMs = 120_000) {
    this.#server = server;
    this.#path = path;
    this.#outageTimeoutMs = outageTimeoutMs;
  }

  async call<Reply>(route: string, body: string | undefined, signal: AbortSignal | undefined): Promise<Reply> {
    const started = performance.now();
    for (let failures = 0; ; failures++) {
      try {
        return await callApi(this.#server, this.#path + route, { body, signal, timeoutMs: REQUEST_TIMEOUT_MS });
      } catch (error) {
        const passes = error instanceof GoldtraceError && error.code === 'unavailable';
        if (!passes || performance.now() - started > this.#outageTimeoutMs) throw error;
      }
      await sleep(backoffMs(Math.min(failures, MOST_DOUBLINGS)), undefined, { signal }).catch(() => {});
    }
  }

  /** One attempt, for a caller that is leaving with an error of its own. */
  async cancel(): Promise<void> {
    await callApi(this.#server, `${this.#path}/cancel`, { body: '{}', timeoutMs: CANCEL_TIMEOUT_MS }).catch(() => {});
  }
}
