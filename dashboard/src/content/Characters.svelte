<!-- @component A run of text, with what was redacted and what would be invisible marked. -->
<script lang="ts">
  import { tokenise } from './tokens.ts';

  const TITLES = { redacted: 'Redacted before it was stored', hidden: 'Invisible characters, spelt out' };

  let { text, json = false }: { text: string; json?: boolean } = $props();
</script>

{#each tokenise(text, json) as { kind, text: part }, index (index)}
  {#if kind === 'redacted' || kind === 'hidden'}
    <mark data-tone={kind === 'hidden' ? 'warning' : 'info'} title={TITLES[kind]}>{part}</mark>
  {:else if kind}
    <span class={kind}>{part}</span>
  {:else}{part}{/if}
{/each}

<style>
  .key {
    color: var(--color-info);
  }
  .literal {
    color: var(--color-warning);
  }
  /* Keeps right-to-left text from moving the punctuation around it. */
  .key,
  .string {
    unicode-bidi: isolate;
  }
  mark {
    padding: 0.1em 0.25em;
    border-radius: var(--radius-sm);
    background: var(--tone-soft);
    color: var(--tone);
    font-family: var(--font-mono);
    font-size: var(--text-xs);
    direction: ltr;
    unicode-bidi: isolate;
  }
</style>
