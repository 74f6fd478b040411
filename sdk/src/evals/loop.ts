import { setMaxListeners } from 'node:events';
import { MAX_TIMER_MS } from '../delivery/config.ts';
import { GoldtraceError } from '../errors.ts';
import { Meter } from '../tracing/meter.ts';
import { answerHandout, failureJson, type Handout, type Side } from './answer.ts';
import type { RemoteRun } from './remote-run.ts';
import type { Generate, RunOptions, RunStatus } from './types.ts';

/** Short, so that the inputs of a process that was killed are soon offered again. */
const HOLD_SECONDS = 20;
const RENEW_SECONDS = 4;
const LONGEST_POLL_MS = 2000;

export type Generators = Partial<Record<Side, Generate>>;

const isUnderWay = (status: RunStatus): boolean => status === 'queued' || status === 'running';

/** Answers a run's inputs until it ends. With no generator, it only waits for that. */
export class Loop {
  readonly #run: RemoteRun;
  readonly #generators: Generators;
  readonly #options: RunOptions;
  /** Each input is held from its claim until the server has its reply. */
  readonly #working = new Map<string, AbortController>();
  readonly #queues: Meter['queues'] = new Set();
  readonly #stop = new AbortController();
  #wake = (): void => {};

  constructor(run: RemoteRun, generators: Generators, options: RunOptions) {
    this.#run = run;
    this.#generators = generators;
    this.#options = options;
    setMaxListeners(0, this.#stop.signal);
  }

  /** Resolves to whether the run had ended before the first look. It cancels the run if it cannot go on. */
  async finish(): Promise<boolean> {
    const { signal } = this.#options;
    const abort = (): void => this.#halt(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    try {
      const hadEnded = !isUnderWay(await this.#claim(0));
      if (!hadEnded) await this.#claimAll();
      return hadEnded;
    } catch (error) {
      this.#halt(error);
      await this.#run.cancel();
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#halt(new Error('The run has ended.'));
      // A report links to the traces of its draws, and the caller may exit as soon as it has that.
      if (!signal?.aborted) await Promise.all([...this.#queues].map((queue) => queue.settle()));
    }
  }

  async #claimAll(): Promise<void> {
    const slots = Object.keys(this.#generators).length && (this.#options.concurrency ?? 8);
    const started = performance.now();
    do {
      if (!slots) await this.#pause(Math.min(LONGEST_POLL_MS, 25 + (performance.now() - started) / 10));
      else if (this.#working.size >= slots) await this.#pause(RENEW_SECONDS * 1000);
    } while (isUnderWay(await this.#claim(slots - this.#working.size)));
  }

  async #claim(max: number): Promise<RunStatus> {
    const sides = Object.keys(this.#generators);
    const body = JSON.stringify({
      max,
      side: sides.length === 1 ? sides[0] : undefined,
      working: [...this.#working.keys()],
      holdSeconds: HOLD_SECONDS,
      waitSeconds: RENEW_SECONDS,
    });
    const claimed = await this.#run.call<{ status: RunStatus; items: Handout[] }>('/claims', body, this.#stop.signal);
    for (const handout of claimed.items) {
      this.#stop.signal.throwIfAborted();
      // An input comes twice if its hold ended while the server was away.
      if (!this.#working.has(handout.id)) this.#answer(handout).catch((error: unknown) => this.#halt(error));
    }
    return claimed.status;
  }

  async #answer(handout: Handout): Promise<void> {
    const { id, side } = handout;
    const [ending, meter] = [new AbortController(), new Meter()];
    this.#working.set(id, ending);
    const timeoutMs = Math.min(this.#options.answerTimeoutMs ?? 300_000, MAX_TIMER_MS);
    const reply = await answerHandout(this.#generators[side] as Generate, handout, { meter, ending, timeoutMs });
    for (const queue of meter.queues) this.#queues.add(queue);

    // Without a reply, the run would offer this input again for ever.
    const refusal = await this.#post(reply);
    const second = refusal && (await this.#post(failureJson(id, `The server refused its answer: ${refusal}`)));
    if (second) throw new GoldtraceError('rejected', second);
    this.#working.delete(id);
    this.#wake();
  }

  /** Gives the reason if the server will not take this reply. */
  async #post(reply: string): Promise<string | undefined> {
    try {
      type Posted = { rejected: { message: string }[] };
      return (await this.#run.call<Posted>('/answers', reply, this.#stop.signal)).rejected[0]?.message;
    } catch (error) {
      if (error instanceof GoldtraceError && (error.status === 400 || error.status === 413)) return error.message;
      throw error;
    }
  }

  /** Ends early when a slot becomes free. */
  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, this.#stop.signal.aborted ? 0 : ms);
      this.#wake = () => resolve(void clearTimeout(timer));
    });
  }

  #halt(reason: unknown): void {
    this.#stop.abort(reason);
    for (const ending of this.#working.values()) ending.abort(reason);
    this.#wake();
  }
}
