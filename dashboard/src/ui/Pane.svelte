<!-- @component Fills a dialog or a column: the content scrolls, and the footer stays in view. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { scrollable } from '../lib/scrollable.ts';

  let { children, footer }: { children: Snippet; footer?: Snippet } = $props();
</script>

<div class="content stack" {@attach scrollable}>{@render children()}</div>
{#if footer}<footer class="stack tight">{@render footer()}</footer>{/if}

<style>
  .content {
    position: relative;
    flex: 1 1 auto;
    grid-auto-rows: max-content;
    min-height: 0;
    padding: var(--space-4);
    overflow-y: auto;
    outline-offset: -2px;
  }
  footer {
    padding: var(--space-3) var(--space-4);
    border-top: var(--border);
  }
</style>
