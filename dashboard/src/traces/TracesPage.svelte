<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Sigma from '@lucide/svelte/icons/sigma';
  import { createInfiniteQuery, keepPreviousData } from '@tanstack/svelte-query';
  import { cache } from '../api/cache.ts';
  import { router } from '../app/router.svelte.ts';
  import FilterBar from '../filters/FilterBar.svelte';
  import { readFilters } from '../filters/filters.ts';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import { traceQueries } from './api.ts';
  import ExportDialog from './ExportDialog.svelte';
  import FirstTrace from './FirstTrace.svelte';
  import MetricsPanel from './MetricsPanel.svelte';
  import NewTraces from './NewTraces.svelte';
  import TraceList from './TraceList.svelte';

  const filters = $derived(readFilters(router.place.params));
  const filtered = $derived(Object.keys(filters).length > 0);
  // Only someone who comes back wants the list as it was left.
  if (!router.params.selected && !router.visit.bookmark)
    cache.removeQueries({ queryKey: traceQueries.list({}).queryKey, type: 'inactive' });
  const traces = createInfiniteQuery(() => ({ ...traceQueries.list(filters), placeholderData: keepPreviousData }));
  const showsTotals = $derived(router.params.totals === 'shown');
  const none = $derived(traces.data?.length === 0);
  const unused = $derived(!filtered && none && !traces.isPlaceholderData);

  // The panels wait for the first reply, so that they do not flash up in a project that has no traces.
  let answered = $state(false);
  $effect(() => {
    if (traces.data) answered = true;
  });

  const toggleTotals = (): void => router.replace(router.hrefWith({ totals: showsTotals ? undefined : 'shown' }));
</script>

<Page title="Traces" lead="Every request that your app reported, newest first.">
  {#snippet actions()}
    {#if traces.data?.length}
      <Button icon={Sigma} aria-expanded={showsTotals} onclick={toggleTotals}>
        {showsTotals ? 'Hide totals' : 'Show totals'}
      </Button>
      <Opener label="Export" icon={Download}>
        {#snippet dialog(onclose)}<ExportDialog {filters} {onclose} />{/snippet}
      </Opener>
    {/if}
  {/snippet}
  {#if !filtered && !answered}
    <Loaded query={traces}><span></span></Loaded>
  {:else if unused}
    <FirstTrace />
  {:else}
    <FilterBar {filters} />
    {#if showsTotals && !none && !traces.error}<MetricsPanel {filters} />{/if}
    <div>
      {#if traces.data && !traces.isPlaceholderData}<NewTraces {filters} listed={traces.data} />{/if}
      <TraceList query={traces} {filters} />
    </div>
  {/if}
</Page>
