<!-- @component Stands in for a trace that the address names and the list lacks, so that no key acts on another. -->
<script lang="ts">
  import SearchX from '@lucide/svelte/icons/search-x';
  import { links } from '../app/links.ts';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import Problem from '../ui/Problem.svelte';
  import type { ReviewQueue } from './queue.svelte.ts';

  let { queue, traceId }: { queue: ReviewQueue; traceId: string } = $props();
</script>

<div>
  {#if queue.lookup.error}
    <Problem message={queue.lookup.error.message} retry={queue.lookup.refetch} />
  {:else}
    <Empty icon={SearchX} title="That trace is not waiting here">
      The trace “<bdi>{traceId}</bdi>” has been dealt with, or {queue.sampling
        ? 'is not among these samples'
        : 'is not flagged'} under these filters.
      {#snippet action()}
        <Button variant="primary" shortcut="J" onclick={() => queue.move(1)}>Go to the first</Button>
        <Button href={links.trace(traceId)}>Open that trace</Button>
      {/snippet}
    </Empty>
  {/if}
</div>

<style>
  div {
    grid-column: 2 / -1;
    align-content: center;
    box-shadow:
      -1px 0 var(--color-border),
      0 -1px var(--color-border);
  }
</style>
