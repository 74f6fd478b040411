<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Icon } from './types.ts';

  interface Props {
    icon: Icon;
    title: string;
    /** What to do next. */
    children: Snippet;
    action?: Snippet;
  }

  let { icon: Glyph, title, children, action }: Props = $props();
</script>

<div class="empty">
  <span class="glyph"><Glyph size={20} /></span>
  <h2>{title}</h2>
  <p class="muted">{@render children()}</p>
  {#if action}<div class="row">{@render action()}</div>{/if}
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: var(--space-1);
    padding: var(--space-7) var(--space-5);
    text-align: center;
  }
  .glyph {
    display: flex;
    margin-bottom: var(--space-2);
    padding: var(--space-3);
    border-radius: var(--radius-lg);
    background: var(--color-accent-soft);
    color: var(--color-accent-text);
  }
  h2 {
    font-size: var(--text-lg);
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
