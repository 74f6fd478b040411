<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title?: string;
    note?: string;
    /** For a table or a list, which runs from edge to edge. */
    flush?: boolean;
    actions?: Snippet;
    children: Snippet;
  }

  let { title, note, flush = false, actions, children }: Props = $props();
</script>

<section aria-label={title}>
  {#if title}
    <header class="row apart">
      <div>
        <h2 dir="auto">{title}</h2>
        {#if note}<p class="note">{note}</p>{/if}
      </div>
      {@render actions?.()}
    </header>
  {/if}
  <div class={flush ? undefined : 'padded stack'}>{@render children()}</div>
</section>

<style>
  section {
    min-width: 0;
    overflow: clip;
    border: var(--border);
    border-radius: var(--radius-lg);
    background: var(--color-surface);
    box-shadow: var(--shadow-card);
  }
  header {
    padding: var(--space-3) var(--space-4);
    border-bottom: var(--border);
  }
  header > div {
    flex: 1 1 11rem;
    min-width: 0;
  }
  h2 {
    text-align: left;
  }
  .padded {
    padding: var(--space-4);
  }
</style>
