<!-- @component A row of a list that unfolds. Which row is open lives in the URL under `param`. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import { router } from '../app/router.svelte.ts';

  let { param, value, summary, children }: { param: string; value: string; summary: Snippet; children: Snippet } =
    $props();

  const open = $derived(router.params[param] === value);
</script>

<li>
  <button aria-expanded={open} onclick={() => router.replace(router.hrefWith({ [param]: open ? undefined : value }))}>
    <span class="chevron"><ChevronRight size={15} /></span>
    <span class="summary">{@render summary()}</span>
  </button>
  {#if open}<div class="stack">{@render children()}</div>{/if}
</li>

<style>
  li:not(:first-child),
  div {
    border-top: var(--border);
  }
  button {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    width: 100%;
    padding: 0.625rem var(--space-4) 0.625rem var(--space-3);
    outline-offset: -2px;
    font-size: var(--text-sm);
    text-align: left;
  }
  button:hover {
    background: var(--color-hover);
  }
  .chevron {
    display: flex;
    color: var(--color-text-muted);
  }
  [aria-expanded='true'] .chevron {
    rotate: 90deg;
  }
  .summary {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-1) var(--space-3);
    min-width: 0;
  }
  .summary > :global(:first-child) {
    flex: 1 1 16rem;
    min-width: 0;
  }
  div {
    padding: var(--space-4);
    background: var(--color-canvas);
  }
</style>
