<script lang="ts">
  import GitCompare from '@lucide/svelte/icons/git-compare';
  import { createInfiniteQuery, createQuery } from '@tanstack/svelte-query';
  import WatchButton from '../alerts/WatchButton.svelte';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { formatCount, formatDuration, formatRate, formatTotalCost } from '../lib/format.ts';
  import { midnight } from '../lib/local-time.ts';
  import Empty from '../ui/Empty.svelte';
  import ListCard from '../ui/ListCard.svelte';
  import Page from '../ui/Page.svelte';
  import Problem from '../ui/Problem.svelte';
  import Time from '../ui/Time.svelte';
  import { versionQueries } from './api.ts';

  /** As the overview starts with, so that the two agree. */
  const DAYS = 30;

  const query = createInfiniteQuery(versionQueries.features);
  const metrics = createQuery(() =>
    queries.allMetrics({ groupBy: 'feature', from: midnight(1 - DAYS), to: midnight(1) }),
  );
  const totals = $derived(new Map(metrics.data?.map((row) => [row.key, row])));
</script>

<Page
  title="Features"
  lead="The last {DAYS} days of each. Open one to see whether its last prompt change helped or hurt."
>
  <Problem message={metrics.error?.message} retry={metrics.refetch} />
  <ListCard label="Features" {query} keyOf={({ name }) => name}>
    {#snippet head()}
      <th>Name</th><th class="number">Traces</th>
      {#each ['Thumbs down', 'Errors', 'Median latency', 'Cost'] as label (label)}
        <th class="number wide-only">{label}</th>
      {/each}
      <th class="wide-only">Last trace</th><th><span class="visually-hidden">Alerts</span></th>
    {/snippet}
    {#snippet cells({ name, lastSeenAt })}
      {const row = $derived(totals.get(name))}
      <td class="main"><a class="row-link truncate" dir="auto" href={links.feature(name)}>{name}</a></td>
      <td class="number">{metrics.data && formatCount(row?.traces ?? 0)}</td>
      <td class="number wide-only">{row && formatRate(row.thumbsDown / row.traces)}</td>
      <td class="number wide-only">{row && formatRate(row.errors / row.traces)}</td>
      <td class="number wide-only">{row && formatDuration(row.latencyMs.p50)}</td>
      <td class="number wide-only">{row && formatTotalCost(row)}</td>
      <td class="wide-only muted"><Time value={lastSeenAt} /></td>
      <td class="number action"><WatchButton subject="feature:{name}" variant="ghost" /></td>
    {/snippet}
    {#snippet empty()}
      <Empty icon={GitCompare} title="No features yet">
        Send <a href={links.traces()}>traces</a> with a <code>feature</code> and a <code>promptVersion</code>.
      </Empty>
    {/snippet}
  </ListCard>
</Page>

<style>
  /* Above the link that covers the row. */
  .action {
    position: relative;
    min-width: 8.5rem;
  }
</style>
