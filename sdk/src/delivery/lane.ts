import { GoldtraceError } from '../errors.ts';
import type { QueueLimits } from '../options.ts';
import type { Ledger } from './ledger.ts';
import { backoffMs, type Outcome } from './outcome.ts';
import { shorten } from './shorten.ts';

interface Entry {
  json: Buffer;
  /** How often it got a 500 when sent alone. */
  crashes: number;
  /** How often it got no reply when sent alone. */
  silences: number;
}

type Send = (records: Buffer[], timeoutMs: number) => Promise<Outcome>;

const MAX_CRASHES = 5;
const MAX_SILENCES = 3;
/** A record that gets a 413 is cut no further than this. */
const MIN_SHORTENED_BYTES = 16_384;

/** Delivers the records of one route in order, one request at a time. A record stays here until it is settled. */
export class Lane {
  /** Records ever added, and ever stored or given up. Both only grow, so a flush can wait for a position. */
  added = 0;
  settled = 0;
  bytes = 0;

  readonly #send: Send;
  readonly #limits: QueueLimits;
  readonly #ledger: Ledger;
  readonly #onSettled: () => void;
  readonly #entries: Entry[] = [];
  #batchRecords: number;
  /** Records up to this position do not wait for a batch to fill. */
  #due = 0;
  #failures = 0;
  #retryAfterAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #sending = false;

  constructor(send: Send, limits: QueueLimits, ledger: Ledger, onSettled: () => void) {
    this.#send = send;
    this.#limits = limits;
    this.#ledger = ledger;
    this.#onSettled = onSettled;
    this.#batchRecords = limits.maxBatchRecords;
  }

  add(json: Buffer): void {
    const wasReady = this.#isReady();
    this.#entries.push({ json, crashes: 0, silences: 0 });
    this.added++;
    this.bytes += json.length;
    if (this.#sending || this.#failures > 0) return;
    // Even a full batch goes through a timer, which keeps the send off the caller's path.
    if (!wasReady && this.#isReady()) this.#wakeIn(0);
    else if (!this.#timer) this.#wakeIn(this.#limits.flushIntervalMs);
  }

  /** Sends what is queued without waiting for the interval or the backoff. `Retry-After` still holds. */
  hurry(): void {
    this.#due = this.added;
    if (this.#sending || this.#entries.length === 0) return;
    const waitMs = this.#retryAfterAt - performance.now();
    if (waitMs > 0) this.#wakeIn(waitMs);
    else void this.drain();
  }

  /** Sends batches until none is ready, one has to be retried, or `deadline` on the performance clock has passed. */
  async drain(deadline = Infinity): Promise<void> {
    if (this.#sending) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#due = this.added;
    this.#sending = true;

    let retryInMs: number | undefined;
    while (retryInMs === undefined && this.#isReady() && performance.now() < deadline) {
      const batch = this.#nextBatch();
      const timeoutMs = Math.max(1, Math.ceil(Math.min(this.#limits.requestTimeoutMs, deadline - performance.now())));
      const records = batch.map(({ json }) => json);
      retryInMs = this.#apply(await this.#send(records, timeoutMs), batch);
    }

    this.#sending = false;
    if (this.#entries.length > 0) this.#wakeIn(retryInMs ?? this.#limits.flushIntervalMs);
  }

  /** A queue that is half full counts too, so that small queue limits do not drop records while the server is idle. */
  #isReady(): boolean {
    const { maxBatchRecords, maxBatchBytes, maxQueueRecords, maxQueueBytes } = this.#limits;
    return (
      this.settled < this.#due ||
      this.#entries.length >= Math.min(maxBatchRecords, maxQueueRecords / 2) ||
      this.bytes >= Math.min(maxBatchBytes, maxQueueBytes / 2)
    );
  }

  #wakeIn(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.drain(), delayMs).unref();
  }

  #nextBatch(): Entry[] {
    const batch: Entry[] = [];
    let bytes = 0;
    for (const entry of this.#entries) {
      bytes += entry.json.length + ','.length;
      if (batch.length > 0 && (batch.length >= this.#batchRecords || bytes > this.#limits.maxBatchBytes)) break;
      batch.push(entry);
    }
    return batch;
  }

  /** Returns how long to wait, if the batch is to be retried later. */
  #apply(outcome: Outcome, batch: Entry[]): number | undefined {
    const alone = batch.length === 1 ? batch[0] : undefined;
    // Halving finds the record at fault, so that it costs no other.
    if (outcome.type === 'crashed' || outcome.type === 'bad-body') this.#batchRecords = Math.ceil(batch.length / 2);

    switch (outcome.type) {
      case 'stored':
        this.#batchRecords = Math.min(this.#batchRecords * 2, this.#limits.maxBatchRecords);
        this.#settle(batch.length, Math.min(outcome.rejected, batch.length), outcome.errors);
        return undefined;
      case 'unanswered':
        // A proxy may hang up on a large body before its 413 is read, and a slow link may never finish the upload.
        if (alone && alone.json.length > this.#limits.maxBatchBytes && ++alone.silences >= MAX_SILENCES) {
          this.#shorten(alone, 'got no reply');
        }
        return this.#backOff(outcome.error, outcome.retryAfterMs);
      case 'retry':
        return this.#backOff(outcome.error, outcome.retryAfterMs);
      case 'crashed':
        if (!alone || ++alone.crashes < MAX_CRASHES) return this.#backOff(outcome.error, outcome.retryAfterMs);
        break;
      case 'bad-body':
        if (!alone || (outcome.error.code === 'too_large' && this.#shorten(alone, 'got a 413'))) return undefined;
        break;
    }
    this.#settle(batch.length, batch.length, [outcome.error]);
    return undefined;
  }

  #backOff(error: GoldtraceError, retryAfterMs: number): number {
    this.#retryAfterAt = performance.now() + retryAfterMs;
    this.#ledger.report(error);
    return retryAfterMs + backoffMs(this.#failures++);
  }

  /** A proxy may allow less than the server does. */
  #shorten(entry: Entry, reason: string): boolean {
    const maxBytes = Math.floor(entry.json.length / 2);
    const json = maxBytes >= MIN_SHORTENED_BYTES ? shorten(entry.json.toString(), maxBytes) : undefined;
    if (json === undefined) return false;
    const message = `A record of ${entry.json.length} bytes ${reason}, so its longest texts were cut.`;
    this.bytes += Buffer.byteLength(json) - entry.json.length;
    entry.json = Buffer.from(json);
    this.#ledger.report(new GoldtraceError('too_large', message));
    return true;
  }

  #settle(count: number, rejected: number, errors: GoldtraceError[]): void {
    for (const { json } of this.#entries.splice(0, count)) this.bytes -= json.length;
    this.settled += count;
    this.#failures = 0;
    this.#ledger.deliver(count - rejected);
    this.#ledger.reject(rejected);
    errors.forEach(this.#ledger.report);
    this.#onSettled();
  }
}
