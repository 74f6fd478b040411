<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import type { Snippet } from 'svelte';
  import type { Icon, Tone } from './types.ts';

  interface Props {
    tone: Tone;
    /** Null for content with marks of its own. */
    icon?: Icon | null;
    /** Has screen readers announce it. */
    alert?: boolean;
    children: Snippet;
  }

  let { tone, icon: Glyph = CircleAlert, alert = false, children }: Props = $props();
</script>

<div class="notice" data-tone={tone} role={alert ? 'alert' : undefined}>
  {#if Glyph}<span class="glyph"><Glyph size={16} /></span>{/if}
  <div class="body">{@render children()}</div>
</div>

<style>
  .notice {
    display: flex;
    gap: 0.625rem;
    padding: 0.625rem var(--space-3);
    border: 1px solid color-mix(in srgb, var(--tone) 18%, transparent);
    border-radius: var(--radius-md);
    background: var(--tone-soft);
    font-size: var(--text-sm);
  }
  .glyph {
    display: flex;
    align-items: center;
    height: 1lh;
    color: var(--tone);
  }
  .body {
    flex: 1;
    min-width: 0;
  }
</style>
