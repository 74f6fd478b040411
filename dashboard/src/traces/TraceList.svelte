<script lang="ts">
  import type { TraceSummary } from '../api/types.ts';
  import NoMatch from '../filters/NoMatch.svelte';
  import type { Params } from '../lib/url.ts';
  import Card from '../ui/Card.svelte';
  import List from '../ui/List.svelte';
  import type { ListState } from '../ui/types.ts';
  import TraceTable from './TraceTable.svelte';

  /** `filters` are those that gave the list. */
  let { query, filters }: { query: ListState<TraceSummary>; filters?: Params } = $props();

  function loadMore(): void {
    if (query.hasNextPage && !query.isFetching && !query.error) query.fetchNextPage?.();
  }
</script>

<Card flush>
  <List {query}>
    {#snippet children(traces)}<TraceTable {traces} {filters} onend={loadMore} />{/snippet}
    {#snippet empty()}<NoMatch noun="trace" />{/snippet}
  </List>
</Card>
