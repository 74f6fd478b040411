<!-- @component Text that came from a user or a model. It is clamped, and never read as markup. -->
<script lang="ts">
  // Laying out megabytes takes seconds, so the clamped view holds only the start.
  const CLAMPED_CHARS = 6000;
  const REDACTED = /(\[[a-z_-]+:[\da-z]{12}\])/;

  let { text, code = false, lines = 14 }: { text: string; code?: boolean; lines?: number } = $props();
  let expanded = $state(false);
  let frameHeight = $state(0);
  let textHeight = $state(0);

  const shown = $derived(expanded ? text : text.slice(0, CLAMPED_CHARS));
  const clamped = $derived(!expanded && (text.length > CLAMPED_CHARS || textHeight > frameHeight + 1));
</script>

<div>
  <div
    class={['frame', { code, clamped }]}
    style:max-height={expanded ? undefined : `${lines}lh`}
    bind:offsetHeight={frameHeight}
  >
    <div class={['text', { muted: !text }]} dir={code ? 'ltr' : 'auto'} bind:offsetHeight={textHeight}>
      {#each (shown || '(empty)').split(REDACTED) as part, index (index)}
        {#if index % 2}<mark title="Redacted before it was stored">{part}</mark>{:else}{part}{/if}
      {/each}
    </div>
  </div>
  {#if clamped || expanded}
    <button type="button" aria-expanded={expanded} onclick={() => (expanded = !expanded)}>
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
  .code .text {
    text-indent: 4ch hanging each-line;
  }
  .code {
    font-family: var(--font-mono);
    font-size: var(--text-sm);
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
    color: var(--color-accent-text);
    font-size: var(--text-xs);
    font-weight: var(--weight-strong);
  }
</style>
