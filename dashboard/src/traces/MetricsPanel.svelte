<script lang="ts">
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import type { MetricsQuery } from '../api/types.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatCost, formatCount, formatDuration, formatRate, plural } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import Card from '../ui/Card.svelte';
  import List from '../ui/List.svelte';
  import Meter from '../ui/Meter.svelte';
  import Table from '../ui/Table.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import { FILTER_LABELS } from './filters.ts';

  const GROUPS = [
    { value: '', label: FILTER_LABELS.promptVersion },
    { value: 'feature', label: FILTER_LABELS.feature },
    { value: 'model', label: FILTER_LABELS.model },
  ];

  let { filters }: { filters: Params } = $props();

  const groupBy: MetricsQuery['groupBy'] = $derived(
    router.params.by === 'feature' || router.params.by === 'model' ? router.params.by : 'promptVersion',
  );
  // The links below set these filters. The panel ignores them, so the comparison stays whole after a click.
  const metrics = createInfiniteQuery(() =>
    queries.metrics({ ...filters, [groupBy]: undefined, thumb: undefined, error: undefined, groupBy }),
  );
</script>

{#snippet count(value: number, key: string | null, { thumb, error }: { thumb?: 'up' | 'down'; error?: 'true' })}
  {#if key !== null && value}
    <a
      href={router.hrefWith({ [groupBy]: key, thumb, error })}
      aria-label="{plural(value, 'trace')} of {key}{thumb ? ` with thumbs ${thumb}` : error ? ' with an error' : ''}"
    >
      {formatCount(value)}
    </a>
  {:else}
    {formatCount(value)}
  {/if}
{/snippet}

<Card title="Totals" flush>
  {#snippet actions()}<Tabs label="Group by" param="by" options={GROUPS} />{/snippet}
  <List query={metrics}>
    {#snippet children(rows)}
      {const anyUnpriced = $derived(rows.some((row) => row.unpricedCalls))}
      <Table label="Metrics">
        {#snippet head()}
          <th>{FILTER_LABELS[groupBy]}</th><th class="number">Traces</th><th class="number">Thumbs down</th>
          <th>Rate</th><th class="number">Thumbs up</th><th class="number">Errors</th>
          <th class="number">Latency p50</th><th class="number">p95</th><th class="number">Cost</th>
          {#if anyUnpriced}<th class="number" title="Calls that the cost leaves out">Unpriced calls</th>{/if}
        {/snippet}
        {#each rows as row (row.key)}
          {const rate = $derived(row.thumbsDown / row.traces)}
          <tr aria-current={row.key === filters[groupBy]}>
            <td class="main">
              <strong class={['truncate', { muted: row.key === null }]} dir="auto">{row.key ?? 'Not set'}</strong>
            </td>
            <td class="number">{@render count(row.traces, row.key, {})}</td>
            <td class="number">{@render count(row.thumbsDown, row.key, { thumb: 'down' })}</td>
            <td>
              <span class="wide-only"><Meter share={rate} tone="danger" /></span><span class="rate">
                {formatRate(rate)}
              </span>
            </td>
            <td class="number">{@render count(row.thumbsUp, row.key, { thumb: 'up' })}</td>
            <td class="number">{@render count(row.errors, row.key, { error: 'true' })}</td>
            <td class="number">{formatDuration(row.latencyMs.p50)}</td>
            <td class="number">{formatDuration(row.latencyMs.p95)}</td>
            <td class={['number', { muted: row.costUsd === null }]}>
              {formatCost(row.costUsd)}
            </td>
            {#if anyUnpriced}<td class="number muted">{formatCount(row.unpricedCalls)}</td>{/if}
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}<p class="note">No trace matches the filters.</p>{/snippet}
  </List>
</Card>

<style>
  tr[aria-current='true'] {
    background: var(--color-accent-soft);
  }
  a {
    color: var(--color-accent-text);
    font-weight: var(--weight-medium);
  }
  .wide-only {
    margin-right: var(--space-2);
  }
  .rate {
    font-variant-numeric: tabular-nums;
  }
  p {
    padding: var(--space-4);
  }
</style>
