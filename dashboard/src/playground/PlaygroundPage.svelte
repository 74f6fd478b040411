<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { ApiError } from '../api/client.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import Problem from '../ui/Problem.svelte';
  import { playgroundQueries, type SourceQuery } from './api.ts';
  import { storageKeyOf } from './bench.svelte.ts';
  import Workbench from './Workbench.svelte';

  const PARAMS = ['trace', 'span', 'dataset', 'case', 'run', 'prompt', 'version'] as const;

  const asked: SourceQuery = $derived(Object.fromEntries(PARAMS.map((name) => [name, router.params[name]])));
  const key = $derived(storageKeyOf(asked));
  // Drafts start from the source, so an earlier reading of it must not stand in for the current one.
  const query = createQuery(() => ({ ...playgroundQueries.source(asked), gcTime: 0 }));
  const isGone = $derived(query.error instanceof ApiError && query.error.status === 404);

  // The drafts of an erased trace may quote it.
  $effect(() => {
    if (isGone) sessionStorage.removeItem(key);
  });
</script>

{#if query.data && !isGone}
  {#key key}<Workbench {asked} source={query.data} />{/key}
{:else}
  <Page title="Playground">
    {#if query.error}
      <Problem message={query.error.message} retry={isGone ? undefined : query.refetch} />
      <div class="row"><Button href={links.playground()}>Start with a blank page</Button></div>
    {:else}
      <Loaded {query}><span></span></Loaded>
    {/if}
  </Page>
{/if}
