<!-- @component What a page found, in a word and a sentence. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Look } from '../ui/types.ts';

  interface Props {
    look: Look;
    sentence: string;
    busy?: boolean;
    actions?: Snippet;
    children?: Snippet;
  }

  let { look, sentence, busy = false, actions, children }: Props = $props();
</script>

<section data-tone={look.tone} aria-label="Result">
  <span class={['glyph', { spinning: busy }]}><look.icon size={24} /></span>
  <div class="words">
    <h2>{look.label}</h2>
    <p class="sentence">{sentence}</p>
    {@render children?.()}
  </div>
  <div class="row">{@render actions?.()}</div>
</section>

<style>
  section {
    --meter-width: 100%;
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: var(--space-3);
    padding: var(--space-4);
    border: 1px solid color-mix(in srgb, var(--tone) 22%, transparent);
    border-radius: var(--radius-lg);
    background: var(--tone-soft);
  }
  section[data-tone='neutral'] {
    border: var(--border);
    background: var(--color-surface);
  }
  .glyph {
    display: flex;
    color: var(--tone);
  }
  .words {
    flex: 1 1 14rem;
    min-width: 0;
  }
  h2 {
    color: var(--tone);
    line-height: 24px;
  }

  .sentence {
    font-size: var(--text-lg);
    font-weight: var(--weight-medium);
    letter-spacing: -0.01em;
    text-wrap: pretty;
  }
  .row:empty {
    display: none;
  }
  .spinning {
    animation: spin 1.2s linear infinite;
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
</style>
