<script lang="ts">
  import SearchX from '@lucide/svelte/icons/search-x';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import FilterBar from './FilterBar.svelte';
  import { readFilters } from './filters.ts';
  import FirstTrace from './FirstTrace.svelte';
  import MetricsPanel from './MetricsPanel.svelte';
  import TraceTable from './TraceTable.svelte';

  const filters = $derived(readFilters(router.params));
  const filtered = $derived(Object.keys(filters).length > 0);
  const traces = createInfiniteQuery(() => queries.traces(filters));

  // The panels wait for the first reply, so that they do not flash up in a project that has no traces.
  let answered = $state(false);
  $effect(() => {
    if (traces.data) answered = true;
  });
</script>

<Page title="Traces" lead="Every model call that your app reported, newest first.">
  {#if !filtered && !answered}
    <Loaded query={traces}><span></span></Loaded>
  {:else if !filtered && traces.data?.length === 0}
    <FirstTrace />
  {:else}
    <FilterBar {filters} />
    <MetricsPanel {filters} />
    <Card flush>
      <List query={traces}>
        {#snippet children(items)}<TraceTable traces={items} />{/snippet}
        {#snippet empty()}
          <Empty icon={SearchX} title="No trace matches">
            Filters match whole values exactly. Remove one, or clear them all.
            {#snippet action()}<Button href={links.traces()}>Clear filters</Button>{/snippet}
          </Empty>
        {/snippet}
      </List>
    </Card>
  {/if}
</Page>
