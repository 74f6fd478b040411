<!-- @component Sets `q` as typing pauses, and offers the trace whose id was typed. -->
<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import Search from '@lucide/svelte/icons/search';
  import { createQuery } from '@tanstack/svelte-query';
  import { type Snippet, untrack } from 'svelte';
  import { cache } from '../api/cache.ts';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { createSettled } from '../lib/settled.svelte.ts';
  import { onShortcut } from '../lib/shortcuts.ts';
  import Notice from '../ui/Notice.svelte';

  const LONGEST_ID = 128;

  /** `children` stand beside the box. */
  let { children }: { children: Snippet } = $props();
  let input: HTMLInputElement;

  const q = $derived(router.params.q ?? '');
  let typed = $derived(q);
  // An object, so that typing the same text again after Back counts as a change.
  const settled = createSettled(() => ({ text: typed }));
  const mayBeId = $derived(!!q.trim() && q.trim().length <= LONGEST_ID);
  const named = createQuery(() => ({ ...queries.tracesWithId(q.trim()), enabled: mayBeId }));

  /** A search is one step in the history, however many pauses it took to type. */
  function search(text: string): void {
    if (text !== q) router[q && text ? 'replace' : 'go'](router.hrefWith({ q: text }));
  }

  $effect(() => {
    const { text } = settled.current;
    untrack(() => search(text));
  });

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    search(typed);
    if (!mayBeId) return;
    // The list says so if the server is out of reach.
    const [trace] = await cache.fetchQuery(queries.tracesWithId(q.trim())).catch(() => []);
    if (trace && input?.isConnected) router.go(links.trace(trace.traceId));
  }
</script>

<svelte:window onkeydown={onShortcut([{ key: '/', description: 'Search', run: () => input.select() }])} />

<div class="row">
  <form role="search" {onsubmit}>
    <span class="glyph"><Search size={15} /></span>
    <input
      type="search"
      aria-label="Search"
      aria-keyshortcuts="/"
      placeholder="Search text, or paste a trace id"
      maxlength="500"
      dir="auto"
      bind:this={input}
      bind:value={typed}
    />
    {#if !typed}<kbd class="wide-only" aria-hidden="true">/</kbd>{/if}
  </form>
  {@render children()}
</div>
{#each named.data ?? [] as { traceId, name, inputPreview } (traceId)}
  <Notice tone="info" icon={ArrowRight}>
    <a class="truncate" href={links.trace(traceId)}>
      <strong>Open the trace with this id:</strong>
      <bdi>{inputPreview || name}</bdi>
    </a>
  </Notice>
{/each}

<style>
  form {
    position: relative;
    display: flex;
    flex: 1 1 20rem;
    align-items: center;
  }
  input {
    padding-left: var(--space-6);
  }
  .glyph,
  kbd {
    position: absolute;
    color: var(--color-text-muted);
    pointer-events: none;
  }
  .glyph {
    left: 0.625rem;
    display: flex;
  }
  kbd {
    right: var(--space-2);
  }
</style>
