<script lang="ts" generics="Data">
  import type { Snippet } from 'svelte';
  import Problem from './Problem.svelte';
  import Skeleton from './Skeleton.svelte';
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
  <Skeleton />
{/if}

<style>
  .inset {
    padding: var(--space-4);
  }
</style>
