import { createInfiniteQuery, type InfiniteData } from '@tanstack/svelte-query';
import { untrack } from 'svelte';
import { cache, createAction } from '../api/cache.ts';
import { queries } from '../api/queries.ts';
import type { Page } from '../api/types.ts';
import { router } from '../app/router.svelte.ts';
import { session } from '../app/session.svelte.ts';
import { toasts } from '../app/toasts.svelte.ts';
import type { Params } from '../lib/url.ts';
import type { ListState } from '../ui/types.ts';
import { type Entry, reviewCommands, reviewQueries } from './api.ts';
import { createClaim } from './claim.svelte.ts';

const LOAD_MORE_WITHIN = 5;
/** How far down the trace that a link names is looked for. */
const SOUGHT_WITHIN = 500;

const groupOf = (entry: Entry): string => ('groupId' in entry ? entry.groupId : entry.traceId);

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
  readonly entries: Entry[] = $derived.by(() => {
    const entries = this.list.data ?? [];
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

  readonly claim = createClaim(() => this.currentId, {
    ontaken: (traceId) => {
      this.#change((entries) =>
        entries.map((entry) => (entry.traceId === traceId ? { ...entry, claimedBy: 'Someone else' } : entry)),
      );
      const free = traceId === this.#chosenId ? undefined : this.#nearestFree();
      if (free) this.select(free.traceId);
    },
    onclosed: (traceId) => {
      this.remove(traceId);
      toasts.show('Someone else has dealt with that trace.');
      void cache.invalidateQueries({ queryKey: this.#options.queryKey });
    },
  });

  readonly #undoable: { traceId: string; undo: () => Promise<unknown> }[] = [];
  /** One that the reviewer clicked stays in view when someone else holds it. */
  #chosenId: string | undefined;
  #onPage = true;

  readonly #dismissal = createAction(async ({ traceId, whole }: { traceId: string; whole: boolean }) => {
    const { dismissed } = await reviewCommands.dismiss(traceId, whole ? this.wholeGroup : {});
    this.settled(
      traceId,
      () => reviewCommands.reopen(traceId),
      dismissed > 1 ? `Dismissed ${dismissed} traces.` : 'Dismissed.',
      whole,
    );
  }, toasts.error);

  readonly #undoing = createAction(async () => {
    const last = this.#undoable.pop();
    if (!last) return;
    await last.undo();
    await cache.invalidateQueries({ queryKey: this.#options.queryKey });
    this.select(last.traceId);
    toasts.show('Undone.');
  }, toasts.error);

  constructor() {
    $effect(() => () => (this.#onPage = false));

    $effect(() => {
      const [entry, index] = [this.current, this.#index];
      if (entry && entry !== untrack(() => this.#pinned?.entry)) this.#pinned = { entry, index };
    });

    $effect(() => {
      const { hasNextPage, isFetching, error, fetchNextPage } = this.list;
      const sought = !this.current && !!router.params.trace && this.entries.length < SOUGHT_WITHIN;
      const first =
        !this.current && !(sought && (hasNextPage || isFetching)) && (this.#nearestFree() ?? this.entries[0]);
      if (first) return this.select(first.traceId);
      const nearEnd = this.#index >= this.entries.length - LOAD_MORE_WITHIN;
      if ((nearEnd || sought) && hasNextPage && !isFetching && !error) fetchNextPage?.();
    });

    $effect(() => {
      const nextId = this.current && this.#free(1)?.traceId;
      if (!nextId) return;
      void cache.prefetchQuery(queries.trace(nextId));
      if (session.can('edit')) void cache.prefetchQuery(reviewQueries.draft(nextId));
    });
  }

  get wholeGroup(): Params {
    return { ...this.filters, group: 'true' };
  }

  /** The next entry in that direction that nobody else holds. */
  #free(step: 1 | -1, among = this.entries): Entry | undefined {
    const ahead =
      step > 0 ? this.entries.slice(this.#index + 1) : this.entries.slice(0, Math.max(0, this.#index)).reverse();
    return ahead.find((entry) => !entry.claimedBy && among.includes(entry));
  }

  #nearestFree(among = this.entries): Entry | undefined {
    return this.#free(1, among) ?? this.#free(-1, among);
  }

  #change(change: (entries: Entry[]) => Entry[]): void {
    cache.setQueryData<InfiniteData<Page<Entry>>>(
      this.#options.queryKey,
      (data) => data && { ...data, pages: data.pages.map((page) => ({ ...page, items: change(page.items) })) },
    );
  }

  select(traceId: string | undefined): void {
    // A reply can arrive after the reviewer has left.
    if (this.#onPage) router.replace(router.hrefWith({ trace: traceId }));
  }

  choose(traceId: string): void {
    this.select((this.#chosenId = traceId));
  }

  move(step: 1 | -1): void {
    const entry = this.#free(step);
    if (entry) this.select(entry.traceId);
  }

  /** Takes an entry out at once, so that the next key cannot act on it again. */
  remove(traceId: string, whole = false): void {
    const removed = this.entries.find((entry) => entry.traceId === traceId);
    const stays = (entry: Entry): boolean =>
      entry.traceId !== traceId && !(whole && removed && groupOf(entry) === groupOf(removed));
    const next = this.#nearestFree(this.entries.filter(stays));
    if (traceId === this.currentId) this.select(next?.traceId);
    this.#pinned = undefined;
    this.#change((entries) => entries.filter(stays));
  }

  /** After a promotion or a dismissal. */
  settled = (traceId: string, undo: () => Promise<unknown>, message: string, whole: boolean): void => {
    this.#undoable.push({ traceId, undo });
    this.remove(traceId, whole);
    toasts.show(message, { label: 'Undo', run: this.undo });
  };

  dismiss(whole: boolean): void {
    if (this.currentId && !this.#dismissal.isPending)
      this.#dismissal.mutate({ traceId: this.currentId, whole: whole && !this.sampling });
  }

  undo = (): void => this.#undoing.mutate();
}
