<script lang="ts">
  import type { Icon, Tone } from './types.ts';

  let { label, tone = 'neutral', icon: Glyph }: { label: string; tone?: Tone; icon?: Icon } = $props();
</script>

<span class="badge" data-tone={tone}>
  {#if Glyph}<Glyph size={12} />{/if}
  <span class="truncate" dir="auto">{label}</span>
</span>

<style>
  .badge {
    display: inline-flex;
    align-items: center;
    gap: var(--space-1);
    max-width: 14rem;
    padding: 0.1rem 0.45rem;
    border-radius: var(--radius-sm);
    background: var(--tone-soft);
    box-shadow: inset 0 0 0 1px color-mix(in srgb, var(--tone) 14%, transparent);
    color: var(--tone);
    font-size: var(--text-xs);
    font-weight: var(--weight-medium);
    vertical-align: middle;
  }
</style>
