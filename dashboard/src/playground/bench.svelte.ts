import { SvelteMap } from 'svelte/reactivity';
import { prefixOf } from '../app/unfinished.ts';
import { stringifyJson, tryParseJson } from '../lib/json.ts';
import { withParams } from '../lib/url.ts';
import { fromForm, type PromptForm, toForm } from '../prompts/prompt-form.ts';
import { playgroundCommands, type PlaygroundSource, type SourceQuery, type Trial } from './api.ts';
import { fromInputForm, type InputForm, toInputForm } from './input-form.ts';

const LETTERS = ['A', 'B', 'C'];

export interface Draft {
  letter: string;
  form: PromptForm;
  /** `asked` is the state of the fields that gave it. */
  answer?: Trial & { asked: string };
  error?: string;
  /** `as` is the state of the form that was saved. */
  saved?: { name: string; version: string; as: string };
}

interface Work {
  /** The prompt that a draft would become a version of. */
  name: string | null;
  input?: InputForm;
  drafts: Draft[];
}

export const storageKeyOf = (query: SourceQuery): string => withParams(prefixOf('playground'), query);

function keep(key: string, work: Work): boolean {
  try {
    sessionStorage.setItem(key, stringifyJson(work));
    return true;
  } catch {
    sessionStorage.removeItem(key);
    return false;
  }
}

/** The drafts for one source, with their input and their answers. Create it in a component. */
export class Bench {
  name: string | null;
  input: InputForm;
  drafts: Draft[];
  /** False when the work is too large for the browser's storage. */
  isKept = $state(true);
  readonly #calls = new SvelteMap<Draft, AbortController>();
  readonly #query: SourceQuery;
  readonly #source: PlaygroundSource;

  constructor(query: SourceQuery, source: PlaygroundSource) {
    this.#query = query;
    this.#source = source;
    const key = storageKeyOf(query);
    const fresh = this.#fresh();
    const kept = tryParseJson(sessionStorage.getItem(key) ?? '') as Work | undefined;
    this.name = $state(kept ? kept.name : fresh.name);
    this.input = $state(kept?.input ?? fresh.input);
    this.drafts = $state(kept?.drafts ?? fresh.drafts);

    $effect(() => {
      // What is untouched is not kept, so that it follows a source that changes.
      const input = stringifyJson(this.input) === stringifyJson(fresh.input) ? undefined : this.input;
      if (this.isEdited) this.isKept = keep(key, { name: this.name, input, drafts: this.drafts });
      else sessionStorage.removeItem(key);
    });
    $effect(() => () => this.cancel());
  }

  get isEdited(): boolean {
    const { input, drafts } = this.#fresh();
    return stringifyJson([this.input, this.drafts]) !== stringifyJson([input, drafts]);
  }

  get canAdd(): boolean {
    return this.drafts.length < LETTERS.length;
  }

  /** Without a draft, whether any is. */
  isRunning(draft?: Draft): boolean {
    return draft ? this.#calls.has(draft) : this.#calls.size > 0;
  }

  isOutdated(draft: Draft): boolean {
    return draft.answer?.asked !== this.#askedOf(draft);
  }

  /** It starts as a copy of the last one. */
  add(): void {
    const letter = LETTERS.find((free) => this.drafts.every((draft) => draft.letter !== free));
    const last = this.drafts.at(-1);
    if (letter && last) this.drafts.push({ letter, form: $state.snapshot(last.form) });
  }

  remove(draft: Draft): void {
    this.cancel(draft);
    this.drafts = this.drafts.filter((other) => other !== draft);
  }

  /** Returns what undoes it. */
  startOver(): () => void {
    this.cancel();
    const { input, drafts } = this;
    ({ input: this.input, drafts: this.drafts } = this.#fresh());
    return () => Object.assign(this, { input, drafts });
  }

  /** Has the same drafts wait at another source. */
  carryTo(query: SourceQuery): void {
    const drafts = this.drafts.map(({ letter, form, saved }) => ({ letter, form, saved }));
    keep(storageKeyOf(query), { name: this.name, drafts });
  }

  runAll(): void {
    for (const draft of this.drafts) void this.run(draft);
  }

  async run(draft: Draft): Promise<void> {
    if (this.isRunning(draft)) return;
    const call = new AbortController();
    const { dataset, case: caseId } = this.#query;
    const asked = this.#askedOf(draft);
    this.#calls.set(draft, call);
    delete draft.error;
    try {
      const gradedBy = dataset && caseId ? { dataset, case: caseId } : undefined;
      const body = { prompt: fromForm(draft.form), ...fromInputForm(this.input), gradedBy };
      draft.answer = { ...(await playgroundCommands.tryDraft(body, call.signal)), asked };
    } catch (error) {
      if (!call.signal.aborted) draft.error = (error as Error).message;
    } finally {
      this.#calls.delete(draft);
    }
  }

  /** Without a draft, all of them. */
  cancel(draft?: Draft): void {
    for (const [running, call] of this.#calls) if (!draft || running === draft) call.abort();
  }

  #askedOf(draft: Draft): string {
    return stringifyJson([draft.form, this.input]);
  }

  #fresh(): Required<Work> {
    const { prompt } = this.#source;
    return {
      name: prompt?.name ?? null,
      input: toInputForm(this.#source),
      drafts: [{ letter: 'A', form: toForm(prompt) }],
    };
  }
}
