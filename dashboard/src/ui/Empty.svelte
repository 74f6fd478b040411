<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Icon } from './types.ts';

  interface Props {
    icon: Icon;
    title: string;
    /** What to do next. */
    children: Snippet;
    action?: Snippet;
    /** Of the heading. */
    level?: 1 | 2;
  }

  let { icon: Glyph, title, children, action, level = 2 }: Props = $props();
</script>

<div class="empty">
  <span class="glyph"><Glyph size={20} /></span>
  <svelte:element this={`h${level}`} class="title">{title}</svelte:element>
  <p class="muted">{@render children()}</p>
  {#if action}<div class="row">{@render action()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: var(--space-1);
    padding: 2.75rem var(--space-5);
    text-align: center;
  }
  .glyph {
    display: flex;
    margin-bottom: var(--space-2);
    padding: 0.625rem;
    border: 1px solid color-mix(in srgb, var(--color-accent) 30%, transparent);
    border-radius: var(--radius-lg);
    background: var(--color-accent-soft);
    color: var(--color-accent-text);
  }
  .title {
    font-size: var(--text-lg);
    letter-spacing: -0.01em;
  }
  p {
    max-width: 28rem;
    text-wrap: pretty;
  }
  .row {
    justify-content: center;
    margin-top: var(--space-3);
  }
</style>
