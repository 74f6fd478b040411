<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';
  import Loaded from './Loaded.svelte';
  import type { ListState } from './types.ts';

  interface Props {
    query: ListState<Item>;
    /** For a list that the API gives newest first, and that reads from the oldest. It grows at the top. */
    reversed?: boolean;
    empty: Snippet;
    children: Snippet<[Item[]]>;
  }

  let { query, reversed = false, empty, children: rows }: Props = $props();
</script>

{#snippet more(label: string)}
  {#if query.hasNextPage}
    <div class={{ reversed }}>
      <Button variant="ghost" onclick={() => query.isFetchingNextPage || query.fetchNextPage?.()}>
        {query.isFetchingNextPage ? 'Loading…' : label}
      </Button>
    </div>
  {/if}
{/snippet}

{#if reversed}{@render more('Show earlier')}{/if}
<Loaded {query}>
  {#snippet children(items)}
    {#if items.length}{@render rows(reversed ? items.toReversed() : items)}{:else}{@render empty()}{/if}
  {/snippet}
</Loaded>
{#if !reversed}{@render more('Show more')}{/if}

<style>
  div {
    display: grid;
    padding: var(--space-1);
    border-top: var(--border);
  }
  .reversed {
    border-top: 0;
    border-bottom: var(--border);
  }
</style>
