<script lang="ts">
  import type { Snippet } from 'svelte';

  /** `answer` marks the output, to set it apart from earlier turns. */
  let { speaker, answer = false, children }: { speaker?: string; answer?: boolean; children: Snippet } = $props();
</script>

<div class={['bubble', { answer }]}>
  {#if speaker}<p class="caption truncate">{speaker}</p>{/if}
  {@render children()}
</div>

<style>
  .bubble {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.375rem;
    padding: 0.625rem var(--space-3);
    border: var(--border);
    border-radius: var(--radius-md);
    background: var(--color-sunken);
  }
  .answer {
    border-left: 3px solid var(--color-accent);
    background: var(--color-surface);
  }
  p {
    text-transform: capitalize;
  }
</style>
