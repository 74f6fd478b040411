import { markCut, safeCut } from '../text.ts';
import { Abandonment } from '../tracing/abandonment.ts';
import type { Step } from './step.ts';

/** An endless stream must not fill the app's memory. */
const MAX_KEPT_CHARS = 4_000_000;

/**
 * Joins the text that a function streams, and ends its span when either side stops. Other items are not kept: in a list
 * of a provider's chunks, an address that is split between two would pass both the mask and the server's redaction.
 */
export class StreamedOutput {
  readonly abandonment = new Abandonment(() => this.cancel(this.#lastItemMs));
  readonly #step: Step;
  #text = '';
  #cutChars = 0;
  #lastItemMs: number;

  constructor(step: Step) {
    this.#step = step;
    this.#lastItemMs = step.span.elapsedMs();
  }

  add(item: unknown): void {
    const step = this.#step;
    this.#lastItemMs = step.span.elapsedMs();
    if (!step.hasFirstTokenTime && item !== '') step.set({ timeToFirstTokenMs: this.#lastItemMs });
    if (typeof item !== 'string' || !step.wantsOutput) return;
    const kept = this.#cutChars > 0 ? '' : item.slice(0, safeCut(item, MAX_KEPT_CHARS - this.#text.length));
    this.#text += kept;
    this.#cutChars += item.length - kept.length;
  }

  /** `returned` is a generator's own result, which is the output if it yielded no text. */
  complete(returned?: unknown): void {
    this.#stop().complete(returned);
  }

  fail(error: unknown): void {
    this.#stop().fail(error);
  }

  cancel(durationMs?: number): void {
    this.#stop().cancel(durationMs);
  }

  #stop(): Step {
    this.abandonment.stop();
    if (this.#step.wantsOutput && this.#text) this.#step.set({ output: markCut(this.#text, this.#cutChars) });
    return this.#step;
  }
}
