<!-- @component Text that came from a user or a model. It is clamped, and never read as markup. -->
<script lang="ts">
  import { tokenise } from './tokens.ts';

  // Laying out megabytes takes seconds, so the clamped view holds only the start.
  const CLAMPED_CHARS = 6000;
  const HALF_PAIR = /[\ud800-\udbff]$/;

  let { text, json = false, lines = 14 }: { text: string; json?: boolean; lines?: number } = $props();
  let expanded = $state(false);
  let frameHeight = $state(0);
  let textHeight = $state(0);

  const shown = $derived(expanded ? text : text.slice(0, CLAMPED_CHARS).replace(HALF_PAIR, ''));
  const clamped = $derived(!expanded && (text.length > CLAMPED_CHARS || textHeight > frameHeight + 1));
</script>

<div>
  <div
    class={['frame', { json, clamped }]}
    style:max-height={expanded ? undefined : `${lines}lh`}
    bind:offsetHeight={frameHeight}
  >
    <div class={['text', { muted: !text }]} dir={json ? 'ltr' : 'auto'} bind:offsetHeight={textHeight}>
      {#each tokenise(shown || '(empty)', json) as { kind, text: part }, index (index)}
        {#if kind === 'redacted'}<mark title="Redacted before it was stored">{part}</mark>{:else if kind}<span
            class={kind}
          >
            {part}
          </span>{:else}{part}{/if}
      {/each}
    </div>
  </div>
  {#if clamped || expanded}
    <button class="text-button" type="button" aria-expanded={expanded} onclick={() => (expanded = !expanded)}>
      {expanded ? 'Show less' : 'Show all'}
    </button>
  {/if}
</div>

<style>
  .frame {
    overflow: hidden;
  }
  .clamped {
    mask-image: linear-gradient(to top, transparent, black 1.5lh);
  }
  .text {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .text[dir='auto'] {
    unicode-bidi: plaintext;
  }
  .json .text {
    text-indent: 4ch hanging each-line;
  }
  .json {
    font-family: var(--font-mono);
    font-size: var(--text-sm);
  }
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
    background: var(--color-info-soft);
    color: var(--color-info);
    font-family: var(--font-mono);
    font-size: var(--text-xs);
    unicode-bidi: isolate;
  }
  button {
    margin-top: var(--space-1);
  }
</style>
