import { cancelBeforeExit, runBeforeExit } from '../delivery/exit.ts';

const collected = new FinalizationRegistry<() => void>((onAbandoned) => onAbandoned());

/**
 * Notices a stream that the app neither finishes nor closes: it is garbage collected, or the process runs out of work.
 * `onAbandoned` must not refer to the stream, or that is never collected.
 */
export class Abandonment {
  readonly #onAbandoned: () => void;

  constructor(onAbandoned: () => void) {
    this.#onAbandoned = onAbandoned;
  }

  /** `reader` is what the app needs in order to read on: first the stream, then its iterator. */
  watch(reader: object): void {
    collected.unregister(this);
    collected.register(reader, this.#onAbandoned, this);
    runBeforeExit(this.#onAbandoned);
  }

  stop(): void {
    collected.unregister(this);
    cancelBeforeExit(this.#onAbandoned);
  }
}
