<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    lead?: string;
    parent?: { label: string; href: string };
    actions?: Snippet;
    children: Snippet;
  }

  let { title, lead, parent, actions, children }: Props = $props();
</script>

<svelte:head><title>{title} · Goldtrace</title></svelte:head>

<div class="page stack">
  <header>
    <div class="heading">
      {#if parent}<a class="note" href={parent.href}><ChevronLeft size={14} />{parent.label}</a>{/if}
      <h1 dir="auto">{title}</h1>
      {#if lead}<p class="muted">{lead}</p>{/if}
    </div>
    {#if actions}<div class="row">{@render actions()}</div>{/if}
  </header>
  {@render children()}
</div>

<style>
  .page {
    max-width: var(--page-width);
    margin-inline: auto;
    padding: var(--space-5) var(--page-gutter) var(--space-7);
  }
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-3) var(--space-5);
    padding-bottom: var(--space-1);
  }
  .heading {
    flex: 1 1 20rem;
    min-width: 0;
  }
  p {
    max-width: 48rem;
    text-wrap: pretty;
  }
  a {
    display: flex;
    align-items: center;
    width: fit-content;
    margin: 0 0 var(--space-1) -0.2rem;
    text-decoration: none;
  }
  a:hover {
    color: var(--color-text);
  }
  h1 {
    font-size: var(--text-xl);
    letter-spacing: -0.022em;
    line-height: 1.35;
    text-align: left;
  }
</style>
