<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import type { Icon } from './types.ts';

  interface Props extends HTMLButtonAttributes {
    variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
    icon?: Icon;
    /** Names a button that shows only its icon. */
    label?: string;
    href?: string;
    download?: boolean;
    /** The key that does the same. */
    shortcut?: string;
  }

  let { variant = 'secondary', icon: Glyph, label, href, download, shortcut, children, ...rest }: Props = $props();
</script>

{#snippet content()}
  {#if Glyph}<Glyph size={15} />{/if}
  {@render children?.()}
  {#if shortcut}<kbd class="wide-only" aria-hidden="true">{shortcut}</kbd>{/if}
{/snippet}

{#if href}
  <a
    class={['button', variant, { square: label }]}
    {href}
    download={download ? '' : undefined}
    aria-label={label}
    title={label}
  >
    {@render content()}
  </a>
{:else}
  <button class={['button', variant, { square: label }]} type="button" aria-label={label} title={label} {...rest}>
    {@render content()}
  </button>
{/if}

<style>
  .button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 0.4rem;
    height: var(--control-height);
    padding: 0 var(--space-3);
    border: 1px solid transparent;
    border-radius: var(--radius-md);
    font-size: var(--text-sm);
    font-weight: var(--weight-medium);
    text-decoration: none;
    white-space: nowrap;
  }
  .square {
    width: var(--control-height);
    padding: 0;
  }
  .primary {
    border-color: var(--color-accent-edge);
    background: var(--color-accent);
    box-shadow: var(--shadow-control);
    color: var(--color-on-accent);
    font-weight: var(--weight-strong);
  }
  .primary:hover:not(:disabled) {
    background: var(--color-accent-hover);
  }
  .secondary {
    border-color: var(--color-border-strong);
    background: var(--color-surface);
    box-shadow: var(--shadow-control);
    color: var(--color-text);
  }
  .danger {
    background: var(--color-danger);
    color: var(--color-text-inverse);
    font-weight: var(--weight-strong);
  }
  .ghost {
    color: var(--color-text-muted);
  }
  :is(.secondary, .ghost):hover:not(:disabled) {
    background: var(--color-hover);
    color: var(--color-text);
  }
  .danger:hover:not(:disabled) {
    background: color-mix(in srgb, var(--color-danger) 88%, var(--color-text));
  }
  :is(.secondary, .ghost):active:not(:disabled) {
    background: var(--color-pressed);
  }
  .button:disabled {
    opacity: 0.5;
    cursor: not-allowed;
  }
</style>
