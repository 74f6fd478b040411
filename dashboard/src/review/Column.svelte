<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    raised?: boolean;
    header: Snippet;
    children: Snippet;
  }

  let { label, raised = false, header, children }: Props = $props();
</script>

<section aria-label={label} class={{ raised }}>
  <header>{@render header()}</header>
  {@render children()}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    min-width: 0;
  }
  /* One line between neighbours, whether they stand side by side or stacked. */
  section:not(:first-child) {
    box-shadow:
      -1px 0 var(--color-border),
      0 -1px var(--color-border);
  }
  .raised {
    background: var(--color-surface);
  }
  header {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    gap: var(--space-2);
    height: var(--space-7);
    padding: 0 var(--space-2) 0 var(--space-4);
    border-bottom: var(--border);
  }
</style>
