<!-- @component The old text on the left with what went struck out, and the new on the right with what came underlined. -->
<script lang="ts">
  import Labelled from '../ui/Labelled.svelte';
  import type { MessageDiff } from './api.ts';

  let { title, parts }: { title: string; parts: MessageDiff['parts'] } = $props();
</script>

{#snippet side(mark: 'del' | 'ins', shown: MessageDiff['parts'])}
  <p class={{ absent: !shown.length }} dir="auto">
    {#each shown as { change, text }, index (index)}<svelte:element this={change === 'same' ? 'span' : mark}>
        {text}
      </svelte:element>{/each}
  </p>
{/snippet}

<Labelled label={title}>
  <div>
    {@render side(
      'del',
      parts.filter(({ change }) => change !== 'added'),
    )}
    {@render side(
      'ins',
      parts.filter(({ change }) => change !== 'removed'),
    )}
  </div>
</Labelled>

<style>
  div {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: var(--space-4);
  }
  p {
    padding: var(--space-2) var(--space-3);
    border: var(--border);
    border-radius: var(--radius-md);
    white-space: pre-wrap;
  }
  .absent {
    border-style: dashed;
    background: var(--color-sunken);
  }
  p :global(del) {
    background: var(--color-danger-soft);
    color: var(--color-danger);
  }
  p :global(ins) {
    background: var(--color-success-soft);
    color: var(--color-success);
    text-underline-offset: 0.2em;
  }
</style>
