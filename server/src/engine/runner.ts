import { setMaxListeners } from 'node:events';
import type { LimitFunction } from 'p-limit';
import { sha256 } from '../lib/hashes.ts';
import { type Grader, takeDraw } from './draw.ts';
import type { Draw, Outcome, Price } from './schemas.ts';
import type { Answer, Attempt, Case, NotCompleted, Target } from './types.ts';

/** After this many draws in a row find the provider down, the rest are not tried. */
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
  /** The answer of a draw whose grading was not completed. */
  ungraded: (Answer & Pick<Attempt, 'request'>) | null;
}

export interface RunnerOptions<Item> {
  /** Makes this run's seeds differ from other runs'. */
  runId: string;
  targets: Partial<Record<Side, Target>>;
  grader: Grader;
  prices: readonly Price[];
  /** Bounds the draws under way. Runs may share one. */
  limit: LimitFunction;
  signal: AbortSignal;
  /** The draws of an earlier start of this run. */
  earlier: Iterable<EarlierDraw>;
  save(item: Item, key: DrawKey, draw: Draw): Promise<void>;
}

const nameOf = ({ side, stage, repeat, caseId }: DrawKey): string => `${side} ${stage} ${repeat} ${caseId}`;

function replaying({ request, ...answer }: Answer & Pick<Attempt, 'request'>): Target {
  return async (_supplied, attempt) => {
    attempt.request = request;
    return answer;
  };
}

/** Takes the draws of one run, each once. */
export class Runner<Item extends Case> implements Sampler<Item> {
  readonly #options: RunnerOptions<Item>;
  readonly #passed = new Map<string, boolean>();
  readonly #ungraded = new Map<string, Target>();
  #outages = 0;
  #halt: NotCompleted | undefined;

  constructor(options: RunnerOptions<Item>) {
    this.#options = options;
    // Each draw under way listens to it.
    setMaxListeners(options.limit.concurrency + 10, options.signal);
    for (const { outcome, ungraded, ...key } of options.earlier) {
      if (outcome !== 'not_completed') this.#passed.set(nameOf(key), outcome === 'passed');
      // A new answer would be paid for twice, and would give a bad one a second chance.
      else if (ungraded) this.#ungraded.set(nameOf(key), replaying(ungraded));
    }
  }

  async take(...samples: Sample<Item>[]): Promise<boolean> {
    const missing = this.#missing(samples);
    let complete = true;
    // Twice the limit, so that calls go on while finished draws wait to be saved.
    const lanes = Array.from({ length: 2 * this.#options.limit.concurrency }, async () => {
      for (const [item, key] of missing) if (!(await this.#draw(item, key))) complete = false;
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

  async #draw(item: Item, key: DrawKey): Promise<boolean> {
    const { runId, grader, prices, limit, signal, save } = this.#options;
    const seed = parseInt(sha256(runId + nameOf(key)).slice(0, 7), 16);
    const draw = await limit(async () => {
      signal.throwIfAborted();
      const { draw, failure } = await takeDraw(this.#target(key), grader, item, {
        seed,
        signal,
        prices,
        traceparent: '',
      });
      this.#outages = failure?.reason === 'provider_unavailable' ? this.#outages + 1 : 0;
      if (failure && (failure.halts || this.#outages >= OUTAGE_STREAK)) this.#halt ??= failure;
      return draw;
    });
    await save(item, key, draw);
    if (draw.outcome !== 'not_completed') this.#passed.set(nameOf(key), draw.outcome === 'passed');
    return draw.outcome !== 'not_completed';
  }

  #target(key: DrawKey): Target {
    const halt = this.#halt;
    // The provider's words may quote the case that it refused, which may be sealed, so only the reason carries over.
    if (halt) return () => Promise.reject(halt.forOtherDraws());
    const target = this.#ungraded.get(nameOf(key)) ?? this.#options.targets[key.side];
    if (!target) throw new Error(`This run has no ${key.side}.`);
    return target;
  }
}
