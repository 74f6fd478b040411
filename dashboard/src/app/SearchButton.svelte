<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { MODIFIER } from '../lib/shortcuts.ts';
  import { overlay } from './overlay.svelte.ts';
</script>

<button aria-haspopup="dialog" aria-keyshortcuts="Control+K Meta+K" onclick={() => (overlay.open = 'palette')}>
  <Search size={16} />
  Go to…
  <kbd aria-hidden="true">{MODIFIER} K</kbd>
</button>

<style>
  button {
    display: flex;
    flex: none;
    align-items: center;
    gap: 0.625rem;
    height: var(--control-height);
    margin-top: calc(-1 * var(--space-2));
    padding-inline: var(--space-2) 0.375rem;
    border-radius: var(--radius-md);
    background: var(--color-hover);
    color: var(--color-text-muted);
    font-size: var(--text-sm);
  }
  button:hover {
    color: var(--color-text);
  }
  kbd {
    margin-left: auto;
  }
</style>
