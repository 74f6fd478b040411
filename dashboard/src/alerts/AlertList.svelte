<script lang="ts">
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import type { Snippet } from 'svelte';
  import type { Params } from '../lib/url.ts';
  import Card from '../ui/Card.svelte';
  import List from '../ui/List.svelte';
  import AlertRows from './AlertRows.svelte';
  import { alertQueries } from './api.ts';

  let { title, filters, empty }: { title?: string; filters: Params; empty: Snippet } = $props();

  const query = createInfiniteQuery(() => alertQueries.list(filters));
</script>

<Card {title} flush>
  <List {query} {empty}>
    {#snippet children(alerts)}<AlertRows {alerts} label={title} />{/snippet}
  </List>
</Card>
