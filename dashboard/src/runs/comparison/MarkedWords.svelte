<!-- @component An answer, with the words that another one lacks marked. -->
<script lang="ts">
  import Bubble from '../../content/Bubble.svelte';
  import { readable } from '../../content/readable.ts';
  import type { Piece } from './word-diff.ts';

  let { pieces }: { pieces: Piece[] } = $props();

  const json = $derived(typeof readable(pieces.map(({ text }) => text).join('')) !== 'string');
</script>

<Bubble answer>
  <p class={{ json }} dir={json ? 'ltr' : 'auto'}>
    {#each pieces as { text, changed }, index (index)}
      {#if !changed}{text}{:else}<mark>{text}</mark>{/if}
    {/each}
  </p>
</Bubble>

<style>
  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .json {
    font-family: var(--font-mono);
    font-size: var(--text-sm);
    text-indent: 4ch hanging each-line;
  }
  /* Red and green would read as failed and passed. */
  mark {
    border-bottom: 2px solid var(--color-accent);
    background: color-mix(in srgb, var(--color-accent) 25%, transparent);
    color: var(--color-text);
  }
</style>
