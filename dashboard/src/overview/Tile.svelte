<!-- @component A small card that leads to the page of its subject. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, more, href, children }: { title: string; more: string; href: string; children: Snippet } = $props();
</script>

<section aria-label={title} class="stack tight">
  <div class="row apart caption">
    <h2>{title}</h2>
    <a {href}>{more}</a>
  </div>
  {@render children()}
</section>

<style>
  section {
    padding: var(--space-3) var(--space-4);
    border: var(--border);
    border-radius: var(--radius-lg);
    background: var(--color-surface);
    font-size: var(--text-sm);
  }
  h2 {
    font-weight: inherit;
  }
</style>
