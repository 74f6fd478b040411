import { backoffMs, readFailure, readResponse, type Outcome } from '../delivery/outcome.ts';
import { FEEDBACK_ROUTE } from '../delivery/routes.ts';
import { consoleWarner, notify, unserializable, type GoldtraceError, type Report } from '../errors.ts';
import { Masker } from '../mask/masker.ts';
import { feedbackJson } from '../mask/records.ts';
import type { GoldtraceOptions } from '../options.ts';
import { stampFeedback, type FeedbackEvent } from '../records.ts';
import { feedbackHelpers, type FeedbackHelpers, type FeedbackOptions } from './helpers.ts';

/** Options of `new GoldtraceFeedback()`. */
export interface BrowserOptions extends Pick<GoldtraceOptions, 'mask' | 'onError'>, FeedbackOptions {
  /** The server, with its sub-path if it has one. */
  url: string;
  /** A key with the `feedback` scope. Every visitor can read it, so use no other. */
  apiKey: string;
}

/** Whether the server has stored the event. */
export type FeedbackResult = { ok: true; error?: undefined } | { ok: false; error: GoldtraceError };

const MAX_ATTEMPTS = 4;
const REQUEST_TIMEOUT_MS = 10_000;

/** Sends feedback from a web page, each event at once. Nothing here throws or rejects. */
export class GoldtraceFeedback {
  readonly #options: BrowserOptions;
  readonly #report: Report;
  readonly #masker: Masker | undefined;

  constructor(options: BrowserOptions) {
    const onError = options.onError ?? consoleWarner();
    this.#options = options;
    this.#report = (error) => notify(onError, error);
    this.#masker = options.mask ? new Masker(options.mask, this.#report) : undefined;
  }

  /** The request outlives the page, so there is no need to wait for it before navigating. */
  feedback(event: FeedbackEvent): Promise<FeedbackResult> {
    return this.#send(() => event);
  }

  /** Shorthands for `feedback()`, as in `feedbackOn(traceId).thumb('up')`. */
  feedbackOn(traceId: string | undefined, options?: FeedbackOptions): FeedbackHelpers<Promise<FeedbackResult>> {
    return feedbackHelpers(traceId, options, (build) => this.#send(build));
  }

  async #send(build: () => FeedbackEvent): Promise<FeedbackResult> {
    let error: GoldtraceError | undefined;
    try {
      error = await this.#deliver(feedbackJson(stampFeedback(build(), this.#options.userId), this.#masker));
    } catch (cause) {
      error = unserializable('Feedback was dropped because it', cause);
    }
    if (!error) return { ok: true };
    this.#report(error);
    return { ok: false, error };
  }

  async #deliver(body: string): Promise<GoldtraceError | undefined> {
    for (let failures = 0; ; failures++) {
      const outcome = await this.#post(body);
      if (outcome.type === 'stored') return outcome.errors[0];
      if (!('retryAfterMs' in outcome) || failures + 1 === MAX_ATTEMPTS) return outcome.error;
      await new Promise((resolve) => setTimeout(resolve, outcome.retryAfterMs + backoffMs(failures)));
    }
  }

  async #post(body: string): Promise<Outcome> {
    const url = String(this.#options.url).replace(/\/+$/, '') + FEEDBACK_ROUTE.path;
    const headers = { authorization: `Bearer ${this.#options.apiKey}`, 'content-type': 'application/json' };
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const post = (keepalive: boolean) => fetch(url, { method: 'POST', headers, body, signal, keepalive });
    try {
      // A page may have 64 KiB in keepalive requests at a time, and the browser refuses any beyond that.
      return await readResponse(url, FEEDBACK_ROUTE, await post(true).catch(() => post(false)));
    } catch (cause) {
      return readFailure(url, cause);
    }
  }
}
