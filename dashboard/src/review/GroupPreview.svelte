<!-- @component What else a bulk action would close, so that nothing is dismissed unseen. -->
<script lang="ts">
  import Layers from '@lucide/svelte/icons/layers';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { formatCount, plural } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import { reviewQueries } from './api.ts';
  import type { ReviewQueue } from './queue.svelte.ts';

  const SHOWN = 3;

  let { queue, traceId, groupId }: { queue: ReviewQueue; traceId: string; groupId: string } = $props();

  const query = createInfiniteQuery(() => reviewQueries.queue({ ...queue.filters, groupId }));
  const others = $derived(query.data?.filter((entry) => entry.traceId !== traceId).slice(0, SHOWN) ?? []);
  const unshown = $derived(queue.groupSize - 1 - others.length);
</script>

<Notice tone="neutral" icon={Layers}>
  <div class="group" role="group" aria-label="Near-duplicates">
    <div>
      <strong>{plural(queue.groupSize - 1, 'more trace')} like this one</strong>
      <ul class="muted">
        {#each others as { traceId, inputPreview, name } (traceId)}
          <li class="truncate" dir="auto">{inputPreview || name}</li>
        {/each}
        {#if others.length && unshown > 0}<li>and {formatCount(unshown)} more</li>{/if}
      </ul>
      <Problem message={query.error?.message} retry={query.refetch} />
    </div>
    <Button shortcut="I" href={queue.groupHref}>Show each</Button>
  </div>
</Notice>

<style>
  .group {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: var(--space-2);
  }
</style>
