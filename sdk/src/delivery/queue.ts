import { GoldtraceError } from '../errors.ts';
import type { QueueLimits } from '../options.ts';
import { MAX_RECORD_BYTES, MAX_TIMER_MS, type Server } from './config.ts';
import { cancelBeforeExit, runBeforeExit } from './exit.ts';
import { Lane } from './lane.ts';
import type { FlushResult, Ledger } from './ledger.ts';
import { ROUTES, type RecordKind } from './routes.ts';
import { shorten } from './shorten.ts';
import { Slab } from './slab.ts';
import { post } from './transport.ts';

const FLUSH_TIMEOUT_MS = 10_000;
const EXIT_TIMEOUT_MS = 3000;

/**
 * Holds records of every kind within one bound. Each kind has a lane, so that a failing route blocks no other,
 * and a second for records that are larger than a batch, so that those hold up no ordinary one.
 */
export class DeliveryQueue {
  readonly #server: Server | GoldtraceError;
  readonly #limits: QueueLimits;
  readonly #ledger: Ledger;
  readonly #lanes = new Map<string, Lane>();
  readonly #slabs: Partial<Record<RecordKind, Slab>> = {};
  readonly #expected = new Set<Promise<void>>();
  readonly #flushes = new Set<() => void>();
  /** Made once, because capturing a stack for each drop would slow an app that is already overloaded. */
  #fullError: GoldtraceError | undefined;
  #isExiting = false;

  constructor(server: Server | GoldtraceError, limits: QueueLimits, ledger: Ledger) {
    this.#server = server;
    this.#limits = limits;
    this.#ledger = ledger;
  }

  add(kind: RecordKind, json: string): void {
    if (this.#server instanceof GoldtraceError) return this.#ledger.drop(this.#server);

    const { maxQueueRecords, maxQueueBytes, maxBatchBytes } = this.#limits;
    const slab = (this.#slabs[kind] ??= new Slab());
    const encoded = slab.draft(json);
    const bytes = encoded.length;
    const held = this.#held();
    // A large record may take half of the room that is left, so that it never crowds out the small ones after it.
    const fairBytes = Math.max(maxBatchBytes, Math.floor((maxQueueBytes - held.bytes) / 2));
    const maxBytes = Math.min(MAX_RECORD_BYTES, maxQueueBytes, fairBytes);
    if (bytes > maxBytes) return this.#addShortened(kind, json, bytes, maxBytes);

    if (held.records >= maxQueueRecords || held.bytes + bytes > maxQueueBytes) {
      const message = `Records are being dropped: the queue is full (${maxQueueRecords} records or ${maxQueueBytes} bytes).`;
      return this.#ledger.drop((this.#fullError ??= new GoldtraceError('queue_full', message)));
    }
    slab.keep(encoded);
    // Neither what a failed attempt leaves nor what its error handler records may cause another, or there is no exit.
    if (held.records === 0 && !this.#isExiting) runBeforeExit(this.#onExit);
    this.#laneFor(kind, bytes > maxBatchBytes, this.#server).add(encoded);
  }

  /** Makes `flush()` wait for `work`, which is about to add a record and never rejects. */
  expect(work: Promise<void>): void {
    this.#expected.add(work);
    void work.then(() => this.#expected.delete(work));
  }

  async flush(timeoutMs = FLUSH_TIMEOUT_MS): Promise<FlushResult> {
    const close = this.#ledger.open();
    return close(await this.settle(timeoutMs));
  }

  /** Waits for what is queued or expected now. Returns how many of those records are left. */
  async settle(timeoutMs = FLUSH_TIMEOUT_MS): Promise<number> {
    // The only timer that holds the process: without it, a script would exit during a backoff with its flush unsettled.
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise((resolve) => (timer = setTimeout(resolve, Math.min(timeoutMs, MAX_TIMER_MS))));

    const expected = [...this.#expected];
    if (expected.length > 0) await Promise.race([Promise.all(expected), timeout]);
    const unsettled = await this.#settleQueued(timeout);
    clearTimeout(timer);

    const pending = unsettled + expected.filter((work) => this.#expected.has(work)).length;
    if (pending > 0) {
      const message = `flush() stopped waiting after ${timeoutMs} ms. Records still queued: ${pending}.`;
      this.#ledger.report(new GoldtraceError('timeout', message));
    }
    return pending;
  }

  /** Leaves out records added later, or a busy app's flush would never end. Returns how many are left. */
  async #settleQueued(timeout: Promise<unknown>): Promise<number> {
    const targets = [...this.#lanes.values()].map((lane) => ({ lane, position: lane.added }));
    const left = () => targets.reduce((sum, { lane, position }) => sum + Math.max(0, position - lane.settled), 0);
    if (left() === 0) return 0;

    let check = (): void => {};
    const settled = new Promise<void>((resolve) => (check = () => (left() === 0 ? resolve() : undefined)));
    this.#flushes.add(check);
    for (const { lane } of targets) lane.hurry();
    await Promise.race([settled, timeout]);
    this.#flushes.delete(check);
    return left();
  }

  #addShortened(kind: RecordKind, json: string, bytes: number, maxBytes: number): void {
    const problem = `A record of ${bytes} bytes is over the limit of ${maxBytes}`;
    const shortened = shorten(json, maxBytes);
    if (!shortened) return this.#ledger.drop(new GoldtraceError('too_large', `${problem}, and was dropped.`));
    this.#ledger.report(new GoldtraceError('too_large', `${problem}, so its longest texts were cut.`));
    this.add(kind, shortened);
  }

  #laneFor(kind: RecordKind, isLarge: boolean, server: Server): Lane {
    const name = isLarge ? `large ${kind}` : kind;
    let lane = this.#lanes.get(name);
    if (!lane) {
      const send = (records: Buffer[], timeoutMs: number) => post(server, ROUTES[kind], records, timeoutMs);
      lane = new Lane(send, this.#limits, this.#ledger, this.#onSettled);
      this.#lanes.set(name, lane);
    }
    return lane;
  }

  #held(): { records: number; bytes: number } {
    const held = { records: 0, bytes: 0 };
    for (const lane of this.#lanes.values()) {
      held.records += lane.added - lane.settled;
      held.bytes += lane.bytes;
    }
    return held;
  }

  readonly #onSettled = (): void => {
    if (this.#held().records === 0) cancelBeforeExit(this.#onExit);
    for (const check of this.#flushes) check();
  };

  readonly #onExit = (): void => void this.#lastAttempt();

  async #lastAttempt(): Promise<void> {
    this.#isExiting = true;
    // Lets the streams that are abandoned at this exit add their spans first.
    await Promise.resolve();
    const deadline = performance.now() + EXIT_TIMEOUT_MS;
    await Promise.all([...this.#lanes.values()].map((lane) => lane.drain(deadline)));
    const { records } = this.#held();
    if (records > 0) this.#ledger.report(new GoldtraceError('timeout', `Records undelivered at exit: ${records}.`));
    this.#isExiting = false;
  }
}
