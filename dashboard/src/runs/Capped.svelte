<!-- @component The start of a long list or table, with a button after it for more. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import { formatCount } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';

  const STEP = 50;

  let { items, first = 10, children }: { items: Item[]; first?: number; children: Snippet<[Item[]]> } = $props();
  let asked = $state(0);

  // A button would take the room of the last item.
  const shown = $derived(Math.max(first, asked) + Number(items.length === first + 1));
</script>

{@render children(items.slice(0, shown))}
{#if items.length > shown}
  <div>
    <Button variant="ghost" onclick={() => (asked = shown + STEP)}>
      Show more ({formatCount(items.length - shown)} left)
    </Button>
  </div>
{/if}

<style>
  div {
    padding: var(--space-1);
    text-align: center;
  }
</style>
