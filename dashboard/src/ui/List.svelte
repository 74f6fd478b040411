<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';
  import Loaded from './Loaded.svelte';
  import type { ListState } from './types.ts';

  let {
    query,
    empty,
    children: rows,
  }: { query: ListState<Item>; empty: Snippet; children: Snippet<[Item[]]> } = $props();
</script>

<Loaded {query}>
  {#snippet children(items)}
    {#if items.length}{@render rows(items)}{:else}{@render empty()}{/if}
  {/snippet}
</Loaded>
{#if query.hasNextPage}
  <div>
    <Button variant="ghost" onclick={() => query.isFetchingNextPage || query.fetchNextPage?.()}>
      {query.isFetchingNextPage ? 'Loading…' : 'Show more'}
    </Button>
  </div>
{/if}

<style>
  div {
    display: grid;
    padding: var(--space-1);
    border-top: var(--border);
  }
</style>
