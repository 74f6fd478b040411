import { NotCompleted } from './types.ts';

export interface Limit {
  leftUsd: number;
  /** Says which limit it is, and what to do. */
  message: string;
}

export interface Reservation {
  /** The draw has ended. What it cost stays set aside until it is released. */
  settle(costUsd: number | null): void;
  /** The cost is now counted in the limits. */
  release(): void;
}

interface Spending {
  /** Above 0. */
  leftUsd: number;
  /** No other draw holds a reservation. */
  isAlone: boolean;
  underWay: number;
  settled: number;
  /** The mean so far, or the estimate. */
  expectedUsd: number;
  dearestUsd: number;
}

/** Whether one more draw may start. */
export type SpendingRule = (spending: Spending) => boolean;

export interface Need {
  /** For the draws that have begun and are not saved yet. */
  underWayUsd: number;
  withNextUsd: number;
}

/** A run's part of limits that other runs draw on at the same time. */
export interface Share {
  covers(need: Need): boolean;
  /** Tries to make it cover the need. If others hold the money, it resolves when another try is worth it. */
  ask(need: Need): Promise<void>;
}

/** Until a draw has ended, only the estimate says what one costs, so it must leave much room. */
const roomForOne = ({ settled, expectedUsd }: Pick<Spending, 'settled' | 'expectedUsd'>): number =>
  settled ? expectedUsd : Math.max(10 * expectedUsd, 0.05);

/** Stops short of the limit. */
const whileTheNextFits: SpendingRule = ({ leftUsd, isAlone, underWay, settled, expectedUsd }) => {
  if (isAlone) return !settled || expectedUsd <= leftUsd;
  return (underWay + 1) * roomForOne({ settled, expectedUsd }) <= leftUsd;
};

/** Needs no estimate, since the first call goes alone. The last may end beyond the limit. */
export const whileAnyIsLeft: SpendingRule = ({ leftUsd, isAlone, underWay, settled, dearestUsd }) =>
  isAlone || (settled > 0 && underWay * dearestUsd < leftUsd);

/** Keeps a run within its limits, by setting money aside for the draws under way before they start. */
export class Allowance {
  readonly #tightest: () => Limit | undefined;
  readonly #waiting: (() => void)[] = [];
  readonly #rule: SpendingRule;
  readonly #share: Share | undefined;
  #expectedUsd: number;
  #dearestUsd = 0;
  #settled = 0;
  #unsettled = 0;
  #unsaved = 0;
  #unsavedUsd = 0;

  constructor(
    estimatedDrawUsd: number,
    tightest: () => Limit | undefined,
    { rule = whileTheNextFits, share }: { rule?: SpendingRule; share?: Share } = {},
  ) {
    this.#share = share;
    this.#rule = rule;
    this.#expectedUsd = estimatedDrawUsd;
    this.#tightest = tightest;
  }

  /** Waits while the draws under way might use up what is left, and throws once the next would not fit. */
  async reserve(): Promise<Reservation> {
    for (let limit = this.#tightest(); limit; limit = this.#tightest()) {
      const leftUsd = limit.leftUsd - this.#unsavedUsd;
      const isAlone = this.#unsaved === 0;
      const costs = { settled: this.#settled, expectedUsd: this.#expectedUsd, dearestUsd: this.#dearestUsd };
      if (leftUsd > 0 && this.#rule({ leftUsd, isAlone, underWay: this.#unsettled, ...costs })) {
        const needFor = (draws: number): number =>
          Math.min(limit.leftUsd, this.#unsavedUsd + draws * roomForOne(costs));
        const need = { underWayUsd: needFor(this.#unsettled), withNextUsd: needFor(this.#unsettled + 1) };
        if (!this.#share || this.#share.covers(need)) break;
        await this.#share.ask(need);
        continue;
      }
      if (isAlone) throw new NotCompleted('budget', limit.message, { halts: true });
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    }

    let costUsd: number | undefined;
    this.#unsettled++;
    this.#unsaved++;
    return {
      settle: (cost) => {
        costUsd = cost ?? 0;
        this.#unsettled--;
        this.#unsavedUsd += costUsd;
        this.#dearestUsd = Math.max(this.#dearestUsd, costUsd);
        this.#expectedUsd += (costUsd - this.#expectedUsd) / ++this.#settled;
      },
      release: () => {
        if (costUsd === undefined) this.#unsettled--;
        this.#unsavedUsd = --this.#unsaved ? this.#unsavedUsd - (costUsd ?? 0) : 0;
        for (const wake of this.#waiting.splice(0)) wake();
      },
    };
  }
}
