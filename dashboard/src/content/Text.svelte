<!-- @component Text that came from a user or a model. It is clamped, and never read as markup. -->
<script lang="ts">
  import Characters from './Characters.svelte';
  import Clamp from './Clamp.svelte';
  import { blocksOf, revealed, startOf } from './tokens.ts';

  // Laying out megabytes takes seconds. So the clamped view holds only the start,
  // and the whole is cut into blocks that the browser lays out as they come into view.
  const CLAMPED_CHARS = 6000;
  const BLOCK_CHARS = 6000;
  const MARKED_BLOCKS = 15;

  let { text, json = false, lines = 14 }: { text: string; json?: boolean; lines?: number } = $props();
</script>

<Clamp {lines} partial={text.length > CLAMPED_CHARS}>
  {#snippet children(expanded)}
    {#each expanded ? blocksOf(text, BLOCK_CHARS) : [startOf(text, CLAMPED_CHARS)] as block, index (index)}
      <div class={['text', { json, muted: !text, later: index > 0 }]} dir={json ? 'ltr' : 'auto'}>
        {#if index < MARKED_BLOCKS}
          <Characters text={block || '(empty)'} json={json && index === 0} />
        {:else}{revealed(block)}{/if}
      </div>
    {/each}
  {/snippet}
</Clamp>

<style>
  .text {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .text[dir='auto'] {
    unicode-bidi: plaintext;
  }
  .later {
    content-visibility: auto;
    contain-intrinsic-block-size: auto 80lh;
  }
  .json {
    font-family: var(--font-mono);
    font-size: var(--text-sm);
    text-indent: 4ch hanging each-line;
  }
</style>
