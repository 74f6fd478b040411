import { createInfiniteQuery, createQuery, type InfiniteData } from '@tanstack/svelte-query';
import { untrack } from 'svelte';
import { cache } from '../api/cache.ts';
import { queries } from '../api/queries.ts';
import type { Page } from '../api/types.ts';
import { router } from '../app/router.svelte.ts';
import { session } from '../app/session.svelte.ts';
import { toasts } from '../app/toasts.svelte.ts';
import { formatCount } from '../lib/format.ts';
import type { Params } from '../lib/url.ts';
import type { ListState } from '../ui/types.ts';
import { type Entry, reviewCommands, reviewQueries } from './api.ts';
import { createClaim } from './claim.svelte.ts';
import { groupOf } from './labels.ts';
import { preload } from './preload.ts';
import { TypedForms } from './typed-forms.ts';

const LOAD_MORE_WITHIN = 5;
/** How far down the place of the trace that a link names is looked for. */
const SOUGHT_WITHIN = 500;

/** Two ahead, so that a quick dismissal does not catch up with the loading. */
const PRELOADED_AHEAD = 2;

interface Undoable {
  /** Where the reviewer was. */
  href: string;
  count: number;
  undo: () => Promise<unknown>;
}

/** The open items or the proposals, the reviewer's place among them, and what can be done there. Create it in a component. */
export class ReviewQueue {
  readonly sampling = $derived(router.params.view === 'samples');
  readonly filters: Params = $derived.by(() => {
    const { reason, kind, feature, promptVersion } = router.params;
    return { ...(this.sampling ? { kind } : { reason }), feature, promptVersion };
  });
  readonly #options = $derived.by(() => {
    const { group, seed } = router.params;
    if (this.sampling) return reviewQueries.proposals({ ...this.filters, seed });
    return reviewQueries.queue({ ...this.filters, ...(group ? { groupId: group } : { grouped: 'true' }) });
  });
  readonly list: ListState<Entry> = createInfiniteQuery(() => this.#options);

  /** Where the current entry last stood. It stays when a refresh drops it, so that no form is swapped under the reviewer. */
  #pinned: { entry: Entry; index: number } | undefined = $state.raw();
  /** Dismissals that the server has yet to confirm. */
  #leaving: ((entry: Entry) => boolean)[] = $state.raw([]);
  readonly entries: Entry[] = $derived.by(() => {
    const entries = this.list.data?.filter((entry) => !this.#leaving.some((goes) => goes(entry))) ?? [];
    const { entry, index = 0 } = this.#pinned ?? {};
    if (!entry || entry.traceId !== router.params.trace || entries.some(({ traceId }) => traceId === entry.traceId))
      return entries;
    return entries
      .filter((other) => router.params.group || groupOf(other) !== groupOf(entry))
      .toSpliced(index, 0, entry);
  });
  readonly #index = $derived(this.entries.findIndex(({ traceId }) => traceId === router.params.trace));
  readonly current: Entry | undefined = $derived(this.entries[this.#index]);
  readonly currentId: string | undefined = $derived(this.current?.traceId);
  /** The current entry's near-duplicates that pass the filters, itself included. */
  readonly groupSize = $derived(this.current && 'groupSize' in this.current ? this.current.groupSize : 1);
  /** The menu counts traces, so a count of groups says that it is one. */
  readonly position = $derived.by(() => {
    const total = `${formatCount(this.entries.length)}${this.list.hasNextPage ? '+' : ''}`;
    const hasGroups = !router.params.group && this.entries.some((entry) => 'groupSize' in entry && entry.groupSize > 1);
    return { place: `${formatCount(this.#index + 1)} of ${total}`, unit: hasGroups ? 'groups' : '' };
  });
  /** Into the current entry's group, or out of it to the entry that stands for it. */
  readonly groupHref: string | undefined = $derived.by(() => {
    if (router.params.group) return router.hrefWith({ group: undefined, trace: this.list.data?.[0]?.traceId });
    return this.current && this.groupSize > 1 ? router.hrefWith({ group: groupOf(this.current) }) : undefined;
  });
  /** A trace that the address names and the list lacks: it is further down, hidden in its group, or closed. */
  readonly #sought = $derived(this.list.data && !this.current ? router.params.trace : undefined);
  readonly lookup = createQuery(() => ({
    ...reviewQueries.item({ ...this.filters, groupId: router.params.group, traceId: this.#sought }),
    enabled: !!this.#sought && !this.sampling,
  }));
  readonly missingId: string | undefined = $derived.by(() => {
    const isMissing = this.sampling
      ? !this.list.isFetching
      : this.lookup.isError || this.lookup.data?.items.length === 0;
    return isMissing && this.entries.length ? this.#sought : undefined;
  });
  /** Traces that were promoted or dismissed in this sitting. */
  cleared = $state(0);

  readonly claim = createClaim(() => this.currentId, {
    ontaken: (traceId) => {
      this.#change((entries) =>
        entries.map((entry) => (entry.traceId === traceId ? { ...entry, claimedBy: 'Someone else' } : entry)),
      );
      const free = traceId === this.#chosenId ? undefined : this.#nearestFree();
      if (free) this.select(free.traceId);
    },
    onclosed: (traceId) => {
      this.#remove(this.#goesWith(traceId, false));
      toasts.show('Someone else has dealt with that trace.');
      void this.#refresh();
    },
  });

  readonly #undoable: Undoable[] = [];
  readonly #typed = new TypedForms();
  /** The start of the key of each list, whatever its filters. */
  readonly #lists = [reviewQueries.queue({}), reviewQueries.proposals({})].map(({ queryKey }) => queryKey.slice(0, -1));
  readonly #count = queries.reviewCount().queryKey;
  #turn: Promise<void> = Promise.resolve();
  /** One that the reviewer clicked stays in view when someone else holds it. */
  #chosenId: string | undefined;
  #promotingId: string | undefined;
  #onPage = true;

  constructor() {
    $effect(() => () => (this.#onPage = false));

    $effect(() => {
      const [entry, index] = [this.current, this.#index];
      if (entry && entry !== untrack(() => this.#pinned?.entry)) this.#pinned = { entry, index };
    });

    $effect(() => {
      const { hasNextPage, isFetching, error, fetchNextPage } = this.list;
      const first = !router.params.trace && (this.#nearestFree() ?? this.entries[0]);
      if (first) return this.select(first.traceId);
      const entry = this.lookup.data?.items.find(({ traceId }) => traceId === this.#sought);
      if (entry) {
        const index = this.entries.findIndex((other) => !router.params.group && groupOf(other) === groupOf(entry));
        if (index >= 0 || !hasNextPage || error || this.entries.length >= SOUGHT_WITHIN)
          return void (this.#pinned = { entry, index: Math.max(0, index) });
      }
      const nearEnd = this.#index >= this.entries.length - LOAD_MORE_WITHIN;
      if ((nearEnd || entry) && hasNextPage && !isFetching && !error) fetchNextPage?.();
    });

    $effect(() => {
      if (!this.current) return;
      const near = [...this.#free(1).slice(0, PRELOADED_AHEAD), ...this.#free(-1).slice(0, 1)];
      for (const entry of near) preload(entry, this.filters);
    });
  }

  get wholeGroup(): Params {
    return { ...this.filters, group: 'true' };
  }

  /** The entries in that direction that nobody else holds, the nearest first. */
  #free(step: 1 | -1): Entry[] {
    const ahead =
      step > 0 ? this.entries.slice(this.#index + 1) : this.entries.slice(0, Math.max(0, this.#index)).reverse();
    return ahead.filter((entry) => !entry.claimedBy);
  }

  neighbour(step: 1 | -1): Entry | undefined {
    return this.#free(step)[0];
  }

  #nearestFree(among = this.entries): Entry | undefined {
    return [...this.#free(1), ...this.#free(-1)].find((entry) => among.includes(entry));
  }

  #change(change: (entries: Entry[]) => Entry[]): void {
    for (const queryKey of this.#lists)
      cache.setQueriesData<InfiniteData<Page<Entry>>>(
        { queryKey },
        (data) => data && { ...data, pages: data.pages.map((page) => ({ ...page, items: change(page.items) })) },
      );
  }

  async #refresh(): Promise<void> {
    await Promise.all([...this.#lists, this.#count].map((queryKey) => cache.invalidateQueries({ queryKey })));
  }

  #visit(href: string): void {
    // A reply can arrive after the reviewer has left.
    if (this.#onPage) router.replace(href);
  }

  select(traceId: string | undefined): void {
    this.#visit(router.hrefWith({ trace: traceId }));
  }

  /** A click leaves an entry in the history. Keys do not, or Back would step through a whole sitting. */
  choose(traceId: string): void {
    this.#chosenId = traceId;
    if (traceId !== this.currentId) router.go(router.hrefWith({ trace: traceId }));
  }

  move(step: 1 | -1): void {
    const entry = this.neighbour(step);
    if (entry) this.select(entry.traceId);
  }

  /** Whether an entry goes when this one is closed. */
  #goesWith(traceId: string, whole: boolean): (entry: Entry) => boolean {
    const closed = this.entries.find((entry) => entry.traceId === traceId);
    return (entry) => entry.traceId === traceId || (whole && !!closed && groupOf(entry) === groupOf(closed));
  }

  /** Moves on at once, so that the next key cannot act on the same entry again. */
  #leave(goes: (entry: Entry) => boolean): void {
    if (this.current && goes(this.current)) {
      const staying = this.entries.filter((entry) => !goes(entry));
      if (staying.length || !router.params.group) this.select(this.#nearestFree(staying)?.traceId);
      else this.#visit(router.hrefWith({ group: undefined, trace: undefined }));
    }
    this.#pinned = undefined;
  }

  #remove(goes: (entry: Entry) => boolean): void {
    this.#leave(goes);
    this.#change((entries) => entries.filter((entry) => !goes(entry)));
  }

  #offerUndo(undoable: Undoable, message: string): void {
    this.#undoable.push(undoable);
    this.cleared += undoable.count;
    if (this.#onPage) toasts.show(message, { label: 'Undo', run: this.undo });
  }

  /** In the order of the keys, however fast they come. */
  #inTurn(act: () => Promise<void>): void {
    this.#turn = this.#turn.then(act).catch(toasts.error);
  }

  /** Until it is settled, an undo would take back the act before it, and a dismissal would close the same trace. */
  promoting = (traceId: string, sent: Promise<unknown>): void => {
    this.#promotingId = traceId;
    const settled = sent.then(() => {
      if (this.#promotingId === traceId) this.#promotingId = undefined;
    });
    this.#inTurn(() => settled);
  };

  /** After a promotion. */
  settled = (traceId: string, undo: () => Promise<unknown>, message: string, whole: boolean): void => {
    const entry = this.entries.find((one) => one.traceId === traceId);
    const count = whole && entry && 'groupSize' in entry ? entry.groupSize : 1;
    this.#offerUndo({ href: router.hrefWith({ trace: traceId }), count, undo }, message);
    this.#remove(this.#goesWith(traceId, whole));
  };

  /** It does not wait for the server. An entry that the server keeps comes back, with the reason. */
  dismiss(all: boolean): void {
    if (!this.current || this.currentId === this.#promotingId) return;
    const { traceId } = this.current;
    const whole = all && !this.sampling;
    const [href, closing, projectId] = [router.hrefWith({}), whole ? this.wholeGroup : {}, session.projectId];
    const groupId = whole ? groupOf(this.current) : undefined;
    const goes = this.#goesWith(traceId, whole);
    this.#leave(goes);
    this.#leaving = [...this.#leaving, goes];
    this.#inTurn(async () => {
      try {
        const { dismissed } = await reviewCommands.dismiss(traceId, closing, projectId);
        const retype = this.#typed.forget(traceId, groupId);
        this.#change((entries) => entries.filter((entry) => !goes(entry)));
        this.#offerUndo(
          { href, count: dismissed, undo: () => reviewCommands.reopen(traceId).then(retype) },
          dismissed > 1 ? `Dismissed ${formatCount(dismissed)} traces.` : 'Dismissed.',
        );
      } finally {
        // This also cancels a read that began before the dismissal.
        void this.#refresh();
        this.#leaving = this.#leaving.filter((other) => other !== goes);
      }
    });
  }

  undo = (): void =>
    this.#inTurn(async () => {
      const last = this.#onPage && this.#undoable.pop();
      if (!last) return toasts.show('Nothing to undo.');
      await last.undo();
      this.cleared -= last.count;
      void cache.invalidateQueries({ queryKey: queries.datasets().queryKey });
      await this.#refresh();
      this.#visit(last.href);
      toasts.show('Undone.');
    });
}
