import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { lockName } from '../db/locks.ts';
import type { Database } from '../db/tables.ts';
import type { Need, Share } from '../engine/allowance.ts';
import type { Budget } from '../settings/schemas.ts';
import { type ClaimedRun, holdMoney } from './lease.ts';
import type { Spending } from './schemas.ts';
import { dailyLimits, readSpending, tightest, withHeld } from './spending.ts';

/** While plenty is left, a run takes this part of it, so that it seldom has to ask. */
const PART_OF_PLENTY = 0.01;
/** After this a run asks again, and so gives back what it turned out not to need. */
const STANDS_MS = 2000;
const WAIT_MS = 250;

interface Ledger {
  /** What the run has spent on the draws that it has saved. */
  spentUsd(): number;
  note(today: Spending): void;
}

/** The part of the day's budget that a run holds in the database, and that no other run, on any worker, may count on. */
export class BudgetShare implements Share {
  readonly #db: Database;
  readonly #run: ClaimedRun;
  readonly #budget: Budget;
  readonly #ledger: Ledger;
  readonly #signal: AbortSignal;
  /** What the run may have spent when its share is used up. */
  #ceilingUsd = 0;
  #takenAt = -Infinity;
  #asking: Promise<void> | undefined;

  constructor(db: Database, run: ClaimedRun, budget: Budget, ledger: Ledger, signal: AbortSignal) {
    this.#db = db;
    this.#run = run;
    this.#budget = budget;
    this.#ledger = ledger;
    this.#signal = signal;
  }

  covers({ withNextUsd }: Need): boolean {
    // Sums that were added up in another order differ in their last digits.
    const fits = this.#ledger.spentUsd() + withNextUsd <= this.#ceilingUsd + 1e-9;
    return fits && !this.#asking && performance.now() - this.#takenAt < STANDS_MS;
  }

  ask(need: Need): Promise<void> {
    return (this.#asking ??= this.#take(need).finally(() => (this.#asking = undefined)));
  }

  async #take({ underWayUsd, withNextUsd }: Need): Promise<void> {
    const run = this.#run;
    const spentUsd = this.#ledger.spentUsd();
    const { heldUsd, today, fits } = await this.#db.transaction().execute(async (tx) => {
      await lockName(tx, `budget ${run.projectId}`);
      // Before the spending, so that what a run spends in between counts twice rather than not at all.
      const others = await tx
        .selectFrom('runs')
        .select(['kind', 'startedBy', 'heldUsd as usd'])
        .where('projectId', '=', run.projectId)
        .where('id', '!=', run.id)
        .where(sql<boolean>`status = 'running' and lease_until > now()`)
        .execute();
      const today = await readSpending(tx, run.projectId);
      const freeUsd = tightest(dailyLimits(this.#budget, withHeld(today, others), run))?.leftUsd ?? withNextUsd;
      const fits = freeUsd > 0 && withNextUsd <= freeUsd + 1e-9;
      // Less than a draw's worth is of no use here, and might be what another run lacks.
      const heldUsd = fits ? Math.min(freeUsd, Math.max(2 * withNextUsd, PART_OF_PLENTY * freeUsd)) : underWayUsd;
      await holdMoney(tx, run, heldUsd);
      return { heldUsd, today, fits };
    });
    this.#ceilingUsd = spentUsd + heldUsd;
    this.#takenAt = fits ? performance.now() : -Infinity;
    this.#ledger.note(today);
    if (!fits) await sleep(WAIT_MS, undefined, { signal: this.#signal });
  }
}
