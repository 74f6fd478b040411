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

/** Keeps a run within its limits, by setting money aside for the draws under way before they start. */
export class Allowance {
  readonly #tightest: () => Limit | undefined;
  readonly #waiting: (() => void)[] = [];
  #expectedUsd: number;
  #settled = 0;
  #unsettled = 0;
  #unsaved = 0;
  #unsavedUsd = 0;

  constructor(estimatedDrawUsd: number, tightest: () => Limit | undefined) {
    this.#expectedUsd = estimatedDrawUsd;
    this.#tightest = tightest;
  }

  /** Waits while the draws under way might use up what is left, and throws once the next would not fit. */
  async reserve(): Promise<Reservation> {
    for (let limit = this.#tightest(); limit; limit = this.#tightest()) {
      const leftUsd = limit.leftUsd - this.#unsavedUsd;
      // Until a draw has ended, only the estimate says what one costs, so it must leave much room.
      const eachUsd = this.#settled ? this.#expectedUsd : Math.max(10 * this.#expectedUsd, 0.05);
      const isAlone = this.#unsaved === 0;
      if (
        leftUsd > 0 &&
        (isAlone ? !this.#settled || this.#expectedUsd <= leftUsd : (this.#unsettled + 1) * eachUsd <= leftUsd)
      )
        break;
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
