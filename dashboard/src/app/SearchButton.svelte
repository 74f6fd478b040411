<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { MODIFIER } from '../lib/shortcuts.ts';
  import { overlay } from './overlay.svelte.ts';
</script>

<button aria-haspopup="dialog" aria-keyshortcuts="Control+K Meta+K" onclick={() => (overlay.open = 'palette')}>
  <Search size={16} />
  Go to…
  <kbd class="wide-only" aria-hidden="true">{MODIFIER} K</kbd>
</button>

<style>
  button {
    display: flex;
    flex: none;
    align-items: center;
    gap: 0.625rem;
    height: var(--control-height);
    /* It reads as the first entry of the menu. */
    margin-block: calc(-1 * var(--space-1)) calc(1px - var(--space-4));
    padding-inline: var(--space-2) 0.375rem;
    border-radius: var(--radius-md);
    color: var(--color-text-muted);
    font-size: var(--text-sm);
    font-weight: var(--weight-medium);
  }
  button:hover {
    background: var(--color-hover);
    color: var(--color-text);
  }
  kbd {
    margin-left: auto;
  }
</style>
