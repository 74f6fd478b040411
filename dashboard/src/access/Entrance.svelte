<!-- @component The frame of a page for someone who is not signed in yet. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Brand from '../app/Brand.svelte';
  import Card from '../ui/Card.svelte';

  let { title, children }: { title: string; children: Snippet } = $props();
</script>

<svelte:head><title>{title} · Goldtrace</title></svelte:head>

<main class="stack">
  <Brand />
  <Card>
    <h1>{title}</h1>
    {@render children()}
  </Card>
  <p class="note">Goldtrace turns the answers that users disliked into tests that a release must pass.</p>
</main>

<style>
  main {
    max-width: 25rem;
    margin-inline: auto;
    padding: 10dvh var(--space-4) var(--space-6);
  }
  h1 {
    font-size: var(--text-xl);
    letter-spacing: -0.02em;
    overflow-wrap: anywhere;
  }
</style>
