<script lang="ts">
  import { formatCount } from '../lib/format.ts';
  import type { Icon } from '../ui/types.ts';
  import { router } from './router.svelte.ts';

  interface Props {
    slug: string;
    label: string;
    icon: Icon;
    current: boolean;
    /** How many items wait there. */
    open?: number;
  }

  let { slug, label, icon: Glyph, current, open }: Props = $props();
</script>

<a href={router.href(`/${slug}`)} aria-current={current ? 'page' : undefined}>
  <Glyph size={16} />
  {label}
  {#if open}<span class="count">{formatCount(open)}<span class="visually-hidden">&nbsp;open</span></span>{/if}
</a>

<style>
  a {
    position: relative;
    display: flex;
    flex: none;
    align-items: center;
    gap: 0.625rem;
    height: var(--control-height);
    padding: 0 var(--space-2);
    border-radius: var(--radius-md);
    outline-offset: -2px;
    color: var(--color-text-muted);
    font-size: var(--text-sm);
    font-weight: var(--weight-medium);
    text-decoration: none;
    white-space: nowrap;
  }
  a:hover {
    background: var(--color-hover);
    color: var(--color-text);
  }
  a[aria-current] {
    background: var(--color-pressed);
    color: var(--color-text);
  }
  .count {
    min-width: 1.25rem;
    margin-left: auto;
    padding: 0 0.35rem;
    border-radius: var(--radius-sm);
    background: color-mix(in srgb, var(--color-accent) 28%, transparent);
    color: var(--color-text);
    font-size: var(--text-xs);
    font-variant-numeric: tabular-nums;
    text-align: center;
  }
</style>
