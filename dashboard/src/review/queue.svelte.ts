import { createInfiniteQuery, type InfiniteData } from '@tanstack/svelte-query';
import { cache, createAction } from '../api/cache.ts';
import { commands } from '../api/commands.ts';
import { queries } from '../api/queries.ts';
import type { Page, ReviewItem } from '../api/types.ts';
import { router } from '../app/router.svelte.ts';
import { session } from '../app/session.svelte.ts';
import { toasts } from '../app/toasts.svelte.ts';
import type { ListState } from '../ui/types.ts';

const LOAD_MORE_WITHIN = 5;

/** The open items, the reviewer's place among them, and what can be done there. Create it in a component. */
export class ReviewQueue {
  readonly #options = queries.reviewQueue();
  readonly list: ListState<ReviewItem> = createInfiniteQuery(() => this.#options);
  readonly #items = $derived(this.list.data ?? []);
  readonly #index = $derived(
    Math.max(
      0,
      this.#items.findIndex(({ traceId }) => traceId === router.params.trace),
    ),
  );
  readonly currentId: string | undefined = $derived(this.#items[this.#index]?.traceId);
  readonly #dismissed: string[] = [];
  #onPage = true;

  readonly #dismissal = createAction(async (traceId: string) => {
    await commands.dismiss(traceId);
    this.#dismissed.push(traceId);
    this.remove(traceId);
    toasts.show('Dismissed.', { label: 'Undo', run: this.undo });
  }, toasts.error);

  readonly #reopening = createAction(async (traceId: string) => {
    await commands.reopen(traceId);
    await cache.invalidateQueries({ queryKey: this.#options.queryKey });
    this.select(traceId);
    toasts.show('Back in the queue.');
  }, toasts.error);

  constructor() {
    $effect(() => () => (this.#onPage = false));

    // With the place in the URL, an item that arrives or leaves above it cannot swap the form under the reviewer.
    $effect(() => {
      if (this.currentId && !router.params.trace) this.select(this.currentId);
    });

    $effect(() => {
      const nextId = this.#items[this.#index + 1]?.traceId;
      if (nextId) {
        void cache.prefetchQuery(queries.trace(nextId));
        if (session.can('edit')) void cache.prefetchQuery(queries.draft(nextId));
      }
      const { hasNextPage, isFetching, error, fetchNextPage } = this.list;
      const nearEnd = this.#index >= this.#items.length - LOAD_MORE_WITHIN;
      // A link may name an item of a later page.
      const linkedFurther = !!router.params.trace && router.params.trace !== this.currentId;
      if ((nearEnd || linkedFurther) && hasNextPage && !isFetching && !error) fetchNextPage?.();
    });
  }

  select(traceId: string | undefined): void {
    // A reply can arrive after the reviewer has left.
    if (this.#onPage) router.replace(router.hrefWith({ trace: traceId }));
  }

  move(step: 1 | -1): void {
    const item = this.#items[this.#index + step];
    if (item) this.select(item.traceId);
  }

  /** Takes a settled item out at once, so that the next key cannot act on it again. */
  remove(traceId: string): void {
    if (traceId === this.currentId)
      this.select((this.#items[this.#index + 1] ?? this.#items[this.#index - 1])?.traceId);
    cache.setQueryData<InfiniteData<Page<ReviewItem>>>(
      this.#options.queryKey,
      (data) =>
        data && {
          ...data,
          pages: data.pages.map((page) => ({ ...page, items: page.items.filter((item) => item.traceId !== traceId) })),
        },
    );
  }

  dismiss = (): void => {
    if (this.currentId && !this.#dismissal.isPending) this.#dismissal.mutate(this.currentId);
  };

  undo = (): void => {
    const traceId = this.#dismissed.pop();
    if (traceId) this.#reopening.mutate(traceId);
  };
}
