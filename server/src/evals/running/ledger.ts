import { Allowance, whileAnyIsLeft } from '../../engine/allowance.ts';
import { NotCompleted } from '../../engine/types.ts';
import type { AnswerCache } from './cache.ts';
import type { Completion } from './providers/types.ts';

export interface Obtained extends Completion {
  cached: boolean;
  /** Takes it out of the cache. */
  forget?: () => void;
}

/** Every call of a run goes through here, to be served from the cache, or kept within the cap and counted. */
export class Ledger {
  spentUsd = 0;
  judgeCostUsd = 0;
  judgeCalls = 0;
  unpricedCalls = 0;
  failedCalls = 0;
  readonly #cache: AnswerCache | undefined;
  readonly #allowance: Allowance;
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(cache?: AnswerCache, maxCostUsd?: number) {
    this.#cache = cache;
    const message = 'The cost cap was reached.';
    const limit = () =>
      maxCostUsd === undefined ? undefined : { leftUsd: Number((maxCostUsd - this.spentUsd).toFixed(10)), message };
    this.#allowance = new Allowance(0, limit, { rule: whileAnyIsLeft });
  }

  /** Equal requests that are under way together share one call. */
  async obtain(keyOf: () => string, forJudge: boolean, call: () => Promise<Completion>): Promise<Obtained> {
    const cache = this.#cache;
    if (!cache) return { ...(await this.#pay(forJudge, call)), cached: false };
    const key = keyOf();
    while (this.#underWay.has(key)) await this.#underWay.get(key)?.catch(() => {});
    const forget = (): void => cache.forget(key);
    const kept = cache.get(key);
    if (kept) return { ...kept, cached: true, forget };

    const paying = this.#pay(forJudge, call)
      .then((completion) => (cache.put(key, completion), completion))
      .finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, paying);
    return { ...(await paying), cached: false, forget };
  }

  async #pay(forJudge: boolean, call: () => Promise<Completion>): Promise<Completion> {
    const reservation = await this.#allowance.reserve();
    try {
      if (forJudge) this.judgeCalls++;
      const completion = await call();
      reservation.settle(completion.cost_usd);
      this.spentUsd += completion.cost_usd ?? 0;
      if (forJudge) this.judgeCostUsd += completion.cost_usd ?? 0;
      if (completion.cost_usd === null) this.unpricedCalls++;
      return completion;
    } catch (error) {
      if (error instanceof NotCompleted) this.failedCalls++;
      throw error;
    } finally {
      reservation.release();
    }
  }
}
