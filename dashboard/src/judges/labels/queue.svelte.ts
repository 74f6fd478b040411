import { cache } from '../../api/cache.ts';
import { ApiError } from '../../api/client.ts';
import { toasts } from '../../app/toasts.svelte.ts';
import { type GivenLabel, labelCommands, type QueueRequest, type Revealed, type Unlabelled } from './api.ts';

export interface Answered extends Revealed {
  item: Unlabelled;
  label: GivenLabel['label'];
  comment: string;
}

/** One sitting at the labelling queue. */
export class LabelQueue {
  /** Undefined while it is asked for, and null when nothing is left. */
  #offered: Unlabelled | null | undefined = $state.raw();
  /** What was typed for the offered output, while the last one is corrected. */
  #setAside = '';
  readonly #request: QueueRequest;

  last: Answered | undefined = $state.raw();
  correcting = $state(false);
  saving = $state(false);
  comment = $state('');
  answered = $state(0);
  error: Error | null = $state.raw(null);

  constructor(request: QueueRequest) {
    this.#request = request;
  }

  get item(): Unlabelled | null | undefined {
    return this.correcting ? this.last?.item : this.#offered;
  }

  next = async (): Promise<void> => {
    this.#offered = undefined;
    this.error = null;
    try {
      this.#offered = (await labelCommands.next(this.#request)).item;
    } catch (error) {
      this.error = error as Error;
    }
  };

  async give(label: GivenLabel['label']): Promise<void> {
    const { item, comment } = this;
    if (!item || this.saving) return;
    this.saving = true;
    try {
      this.last = { ...(await labelCommands.give(item.id, { label, comment })), item, label, comment };
      if (!this.correcting) this.answered++;
    } catch (error) {
      toasts.error(error as Error);
      // An output that was erased can never be labelled. After any other failure it stays, with its comment.
      if (!(error instanceof ApiError && error.status === 404)) return;
    } finally {
      this.saving = false;
    }
    void cache.invalidateQueries();
    if (this.correcting) return this.toggleCorrection();
    this.comment = '';
    await this.next();
  }

  /** Goes back to the last output, or on again from it. */
  toggleCorrection(): void {
    if (!this.last || this.saving) return;
    this.correcting = !this.correcting;
    if (this.correcting) this.#setAside = this.comment;
    this.comment = this.correcting ? this.last.comment : this.#setAside;
  }
}
