export type Release = () => void;

/** Lets a number of callers in at once, in the order that they came. One who waits can leave. */
export class Semaphore {
  readonly #waiting = new Set<() => void>();
  #places: number;
  #taken = 0;

  constructor(places: number) {
    this.#places = places;
  }

  resize(places: number): void {
    this.#places = places;
    this.#admit();
  }

  async acquire(signal: AbortSignal): Promise<Release> {
    signal.throwIfAborted();
    if (this.#taken < this.#places) this.#taken++;
    else await this.#wait(signal);
    return () => {
      this.#taken--;
      this.#admit();
    };
  }

  #wait(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const enter = (): void => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      const leave = (): void => {
        this.#waiting.delete(enter);
        reject(signal.reason);
      };
      this.#waiting.add(enter);
      signal.addEventListener('abort', leave, { once: true });
    });
  }

  #admit(): void {
    for (const enter of this.#waiting) {
      if (this.#taken >= this.#places) return;
      this.#waiting.delete(enter);
      this.#taken++;
      enter();
    }
  }
}
