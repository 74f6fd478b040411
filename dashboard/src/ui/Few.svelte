<!-- @component The first few of a list that is already loaded, and a button for more. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import { plural } from '../lib/format.ts';

  const STEP = 25;

  interface Props {
    items: Item[];
    first: number;
    noun: string;
    children: Snippet<[item: Item, index: number]>;
  }

  let { items, first, noun, children }: Props = $props();
  let added = $state(0);

  const left = $derived(items.length - first - added);
</script>

{#each items.slice(0, first + added) as item, index (index)}{@render children(item, index)}{/each}
{#if left > 0}
  <button class="text-button" type="button" onclick={() => (added += STEP)}>
    Show {plural(Math.min(left, STEP), `more ${noun}`)}{left > STEP ? ` of ${left}` : ''}
  </button>
{/if}
