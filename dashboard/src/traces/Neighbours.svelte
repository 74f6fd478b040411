<!-- @component Leads to the traces above and below this one in the list. It is absent if the list has not reached it. -->
<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { onShortcut } from '../lib/shortcuts.ts';
  import type { Params } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import { traceQueries } from './api.ts';

  let { traceId, filters }: { traceId: string; filters: Params } = $props();

  const list = createInfiniteQuery(() => traceQueries.list(filters));
  const traces = $derived(list.data ?? []);
  const index = $derived(traces.findIndex((trace) => trace.traceId === traceId));

  $effect(() => {
    const isLast = index >= 0 && index === traces.length - 1;
    if (isLast && list.hasNextPage && !list.isFetching && !list.error) void list.fetchNextPage();
  });

  function hrefOf(by: number): string | undefined {
    const neighbour = index < 0 ? undefined : traces[index + by];
    return neighbour && links.traceAmong(neighbour.traceId, filters);
  }

  function go(by: number): void {
    const href = hrefOf(by);
    if (href) router.go(href);
  }
</script>

<svelte:window
  onkeydown={onShortcut([
    { key: 'J', description: 'Next trace', run: () => go(1) },
    { key: 'K', description: 'Previous trace', run: () => go(-1) },
  ])}
/>

{#if hrefOf(-1) ?? hrefOf(1)}
  <Button icon={ChevronUp} label="Previous trace (Shift+K)" href={hrefOf(-1)} disabled={!hrefOf(-1)} />
  <Button icon={ChevronDown} label="Next trace (Shift+J)" href={hrefOf(1)} disabled={!hrefOf(1)} />
{/if}
