<!-- @component Says that traces have arrived since the list was read. It takes no room, so nothing moves. -->
<script lang="ts">
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { createQuery } from '@tanstack/svelte-query';
  import { cache } from '../api/cache.ts';
  import type { TraceSummary } from '../api/types.ts';
  import { router } from '../app/router.svelte.ts';
  import { plural } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import { traceQueries } from './api.ts';

  let { filters, listed }: { filters: Params; listed: TraceSummary[] } = $props();

  const newest = createQuery(() => traceQueries.newest(filters));
  const known = $derived(new Set(listed.map(({ traceId }) => traceId)));
  const count = $derived(newest.data?.items.filter(({ traceId }) => !known.has(traceId)).length ?? 0);
  const mayBeMore = $derived(!!newest.data?.nextCursor && count === newest.data.items.length);

  function show(): void {
    cache.setQueryData(traceQueries.list(filters).queryKey, { pages: [newest.data], pageParams: [undefined] });
    void cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[1] === '/metrics' });
    router.replace(router.hrefWith({ selected: undefined }));
    scrollTo(0, 0);
  }
</script>

<div aria-live="polite">
  {#if count}
    <span>
      <Button variant="primary" icon={ArrowUp} onclick={show}>
        {mayBeMore ? `${count} or more new traces` : plural(count, 'new trace')}
      </Button>
    </span>
  {/if}
</div>

<style>
  div {
    position: sticky;
    top: 4.5rem;
    z-index: 1;
    display: flex;
    align-items: center;
    justify-content: center;
    height: 0;
  }
  span {
    display: flex;
    border-radius: var(--radius-md);
    box-shadow: var(--shadow-overlay);
  }
</style>
