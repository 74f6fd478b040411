import { notify, type GoldtraceError, type Report } from '../errors.ts';

/** What became of the records since the previous `flush()` resolved, background sends included. */
export interface FlushResult {
  /** Nothing was rejected or dropped, and nothing is pending. */
  ok: boolean;
  /** Records that the server has committed. */
  delivered: number;
  /** Records that the server refused. They are not sent again. */
  rejected: number;
  /** Records that were never sent: the queue was full, they were not JSON, or the key or URL is unusable. */
  dropped: number;
  /** Records from before this call that the server has not yet confirmed. They stay queued. */
  pending: number;
  /** Calls and spans that have not ended, such as a stream that is still being read. A later flush sends them. */
  running: number;
  /** The last 20 distinct failures, including those that a retry overcame. */
  errors: GoldtraceError[];
}

interface Totals {
  delivered: number;
  rejected: number;
  dropped: number;
  reports: number;
}

const MAX_ERRORS = 20;

/** Counts what happens to records, and passes failures on to the app. */
export class Ledger {
  /** Spans that have started and not ended. */
  running = 0;
  readonly #onError: (error: GoldtraceError) => unknown;
  readonly #totals: Totals = { delivered: 0, rejected: 0, dropped: 0, reports: 0 };
  readonly #errors = new Map<string, { error: GoldtraceError; position: number }>();
  #lastFlush: Totals = { ...this.#totals };
  #notifying = false;

  constructor(onError: (error: GoldtraceError) => unknown) {
    this.#onError = onError;
  }

  readonly report: Report = (error) => {
    this.#errors.delete(error.message);
    this.#errors.set(error.message, { error, position: ++this.#totals.reports });
    const [oldest = ''] = this.#errors.keys();
    if (this.#errors.size > MAX_ERRORS) this.#errors.delete(oldest);

    // A handler that records something can fail in turn, which must not call it again.
    if (this.#notifying) return;
    this.#notifying = true;
    notify(this.#onError, error);
    this.#notifying = false;
  };

  deliver(count: number): void {
    this.#totals.delivered += count;
  }

  reject(count: number): void {
    this.#totals.rejected += count;
  }

  drop(reason: GoldtraceError): void {
    this.#totals.dropped++;
    this.report(reason);
  }

  /** Begins a flush, and returns the function that ends it. Flushes that overlap all see a failure that they share. */
  open(): (pending: number) => FlushResult {
    const since = this.#lastFlush;
    return (pending) => {
      const now = (this.#lastFlush = { ...this.#totals });
      const rejected = now.rejected - since.rejected;
      const dropped = now.dropped - since.dropped;
      return {
        ok: rejected + dropped + pending === 0,
        delivered: now.delivered - since.delivered,
        rejected,
        dropped,
        pending,
        running: this.running,
        errors: [...this.#errors.values()].filter(({ position }) => position > since.reports).map(({ error }) => error),
      };
    };
  }
}
