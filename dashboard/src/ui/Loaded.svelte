<script lang="ts" generics="Data">
  import type { Snippet } from 'svelte';
  import Problem from './Problem.svelte';
  import type { QueryState } from './types.ts';

  let { query, children }: { query: QueryState<Data>; children: Snippet<[Data]> } = $props();
</script>

<!-- What was loaded earlier stays on screen when a refresh fails. -->
{#if query.error}
  <div class="inset"><Problem message={query.error.message} retry={query.refetch} /></div>
{/if}
{#if query.data !== undefined}
  {@render children(query.data)}
{:else if !query.error}
  <div class="inset skeleton stack" role="progressbar" aria-label="Loading">
    <span style:width="40%"></span><span style:width="85%"></span><span style:width="65%"></span>
  </div>
{/if}

<style>
  .inset {
    padding: var(--space-4);
  }
  /* The delay keeps a quick reply from flashing it. */
  .skeleton {
    animation: appear 0.3s 0.15s backwards;
  }
  span {
    height: 0.875rem;
    border-radius: var(--radius-sm);
    background: var(--color-border);
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
