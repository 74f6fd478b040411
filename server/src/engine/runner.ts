import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { sha256 } from '../lib/hashes.ts';
import type { Allowance, Reservation } from './allowance.ts';
import { type Replay, replayDraw, type Start, takeDraw, type Taken, untriedDraw } from './draw.ts';
import type { Grader } from './grading.ts';
import type { Draw, Outcome, Price } from './schemas.ts';
import { type Case, NotCompleted, type Target } from './types.ts';

/** After this many draws in a row find the provider or the target down, the rest are not tried. */
const OUTAGE_STREAK = 16;

export type Side = 'candidate' | 'baseline';

/** Names a draw within its run. */
export interface DrawKey {
  caseId: string;
  side: Side;
  stage: 'suite' | 'case';
  repeat: number;
}

/** Asks that each case has `count` draws on one side. Draws that it already has are not taken again. */
export interface Sample<Item> extends Pick<DrawKey, 'side' | 'stage'> {
  cases: readonly Item[];
  count: number;
}

export interface Sampler<Item> {
  /** Resolves to whether every draw was completed. */
  take(...samples: Sample<Item>[]): Promise<boolean>;
  /** Passes among a case's first `count` draws. */
  passes(item: Item, of: Omit<Sample<Item>, 'cases'>): number;
}

export interface EarlierDraw extends DrawKey {
  outcome: Outcome;
  /** An answer that awaits its grading. */
  ungraded: Replay | null;
}

/** All that the runner needs to know of a draw. */
type Ending = Pick<Draw, 'outcome' | 'costUsd'>;

/** Makes one draw. The runner decides which, and when. */
export interface Drawer<Item, Result extends Ending> {
  take(item: Item, key: DrawKey, start: Start, replay?: Replay): Promise<Taken<Result>>;
  untried(halt: NotCompleted): Result;
}

export interface RunnerOptions<Item, Result extends Ending = Draw> {
  /** Makes this run's seeds differ from other runs'. */
  runId: string;
  drawer: Drawer<Item, Result>;
  prices: readonly Price[];
  /** Draws under way at once. */
  concurrency: number;
  drawsPerMinute?: number | null;
  allowance?: Allowance;
  signal: AbortSignal;
  /** The draws of an earlier start of this run, and answers from the cache. Of two with one key, the later counts. */
  earlier: Iterable<EarlierDraw>;
  /** The trace context for a draw, or nothing where the target is no app. */
  traceparentOf?(item: Item, side: Side): string | undefined;
  save(item: Item, key: DrawKey, draw: Result): Promise<void>;
}

const NO_TARGET: Target = () =>
  Promise.reject(new Error('This run has no target for the draw, and no answer to grade.'));

/** Asks each side's target, and checks its answer against the case's expectations. */
export const targetDrawer = (targets: Partial<Record<Side, Target>>, grader: Grader): Drawer<Case, Draw> => ({
  take: (item, { side }, start, replay) =>
    replay ? replayDraw(replay, grader, item, start) : takeDraw(targets[side] ?? NO_TARGET, grader, item, start),
  untried: untriedDraw,
});

const nameOf = ({ side, stage, repeat, caseId }: DrawKey): string => `${side} ${stage} ${repeat} ${caseId}`;

/** Takes the draws of one run, each once. */
export class Runner<Item extends Pick<Case, 'id'>, Result extends Ending = Draw> implements Sampler<Item> {
  readonly #options: RunnerOptions<Item, Result>;
  readonly #limit: LimitFunction;
  readonly #passed = new Map<string, boolean>();
  readonly #ungraded = new Map<string, Replay>();
  #outages = 0;
  #nextStartMs = 0;
  #halt: NotCompleted | undefined;

  constructor(options: RunnerOptions<Item, Result>) {
    this.#options = options;
    this.#limit = pLimit(options.concurrency);
    // Each draw under way listens to it.
    setMaxListeners(0, options.signal);
    for (const { outcome, ungraded, ...key } of options.earlier) {
      if (outcome !== 'not_completed') this.#passed.set(nameOf(key), outcome === 'passed');
      // A new answer would be paid for twice, and would give a bad one a second chance.
      else if (ungraded) this.#ungraded.set(nameOf(key), ungraded);
    }
  }

  take(...samples: Sample<Item>[]): Promise<boolean> {
    return this.#drawAll(this.#missing(samples), true);
  }

  /** Draws the candidate for cases as they come. Unless `passes` is to be asked, nothing is kept of them. */
  stream(cases: AsyncIterable<Item>, { count, remember }: { count: number; remember: boolean }): Promise<boolean> {
    return this.#drawAll(this.#missingAmong(cases, count), remember);
  }

  async #drawAll(
    missing: Iterable<[Item, DrawKey]> | AsyncIterable<[Item, DrawKey]>,
    remember: boolean,
  ): Promise<boolean> {
    let complete = true;
    // Twice the limit, so that calls go on while finished draws wait to be saved.
    const lanes = Array.from({ length: 2 * this.#options.concurrency }, async () => {
      for await (const [item, key] of missing) {
        const outcome = await this.#draw(item, key);
        if (outcome === 'not_completed') complete = false;
        else if (remember) this.#passed.set(nameOf(key), outcome === 'passed');
      }
    });
    // A lane that throws closes the generator. The others still save what they have paid for.
    await Promise.allSettled(lanes);
    await Promise.all(lanes);
    return complete;
  }

  passes({ id: caseId }: Item, { side, stage, count }: Omit<Sample<Item>, 'cases'>): number {
    let passes = 0;
    for (let repeat = 0; repeat < count; repeat++)
      if (this.#passed.get(nameOf({ caseId, side, stage, repeat }))) passes++;
    return passes;
  }

  /** The sides take turns, so that a provider that drifts meanwhile treats both alike. */
  *#missing(samples: Sample<Item>[]): Generator<[Item, DrawKey]> {
    const mostCases = Math.max(...samples.map(({ cases }) => cases.length));
    const mostDraws = Math.max(...samples.map(({ count }) => count));
    for (let index = 0; index < mostCases; index++) {
      for (let repeat = 0; repeat < mostDraws; repeat++) {
        for (const { cases, side, stage, count } of samples) {
          const item = cases[index];
          if (!item || repeat >= count) continue;
          const key = { caseId: item.id, side, stage, repeat };
          if (!this.#passed.has(nameOf(key))) yield [item, key];
        }
      }
    }
  }

  async *#missingAmong(cases: AsyncIterable<Item>, count: number): AsyncGenerator<[Item, DrawKey]> {
    for await (const item of cases) yield* this.#missing([{ cases: [item], side: 'candidate', stage: 'suite', count }]);
  }

  async #draw(item: Item, key: DrawKey): Promise<Outcome> {
    let reservation: Reservation | undefined;
    try {
      const draw = await this.#limit(async () => {
        reservation = await this.#admit();
        const taken = await this.#attempt(item, key);
        reservation?.settle(taken.costUsd);
        return taken;
      });
      await this.#options.save(item, key, draw);
      return draw.outcome;
    } finally {
      reservation?.release();
    }
  }

  /** Waits for the draw's turn and its money. */
  async #admit(): Promise<Reservation | undefined> {
    const { allowance, drawsPerMinute, signal } = this.#options;
    if (drawsPerMinute && !this.#halt) {
      const startMs = Math.max(this.#nextStartMs, performance.now());
      this.#nextStartMs = startMs + 60_000 / drawsPerMinute;
      await sleep(startMs - performance.now(), undefined, { signal });
    }
    try {
      return this.#halt ? undefined : await allowance?.reserve();
    } catch (error) {
      if (!(error instanceof NotCompleted)) throw error;
      this.#halt ??= error;
      return undefined;
    }
  }

  async #attempt(item: Item, key: DrawKey): Promise<Result> {
    const { runId, drawer, prices, signal, traceparentOf } = this.#options;
    signal.throwIfAborted();
    if (this.#halt) return drawer.untried(this.#halt);

    const id = sha256(runId + nameOf(key)).slice(0, 32);
    const start = {
      id,
      seed: parseInt(id.slice(0, 7), 16),
      signal,
      prices,
      traceparent: traceparentOf?.(item, key.side) ?? '',
    };
    const { draw, failure } = await drawer.take(item, key, start, this.#ungraded.get(nameOf(key)));
    const isOutage = failure?.reason === 'provider_unavailable' || failure?.reason === 'target_failed';
    this.#outages = isOutage ? this.#outages + 1 : 0;
    if (failure && (failure.halts || this.#outages >= OUTAGE_STREAK)) this.#halt ??= failure;
    return draw;
  }
}
