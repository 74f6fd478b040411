<script lang="ts">
  import { createInfiniteQuery, keepPreviousData } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { router } from '../app/router.svelte.ts';
  import { GROUPS, LABELS } from '../filters/filters.ts';
  import { formatCost, formatCount, formatDuration, formatRate, plural } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import Card from '../ui/Card.svelte';
  import List from '../ui/List.svelte';
  import Meter from '../ui/Meter.svelte';
  import Table from '../ui/Table.svelte';
  import Tabs from '../ui/Tabs.svelte';

  const TABS = GROUPS.map((group, index) => ({ value: index ? group : '', label: LABELS[group] }));

  let { filters }: { filters: Params } = $props();

  const groupBy = $derived(GROUPS.find((group) => group === router.params.by) ?? GROUPS[0]);
  const metrics = createInfiniteQuery(() => ({
    ...queries.metrics({ ...filters, groupBy }),
    placeholderData: keepPreviousData,
  }));
</script>

{#snippet count(value: number, key: string | null, { thumb, error }: { thumb?: 'up' | 'down'; error?: 'true' })}
  <!-- No filter asks for both thumbs at once. -->
  {#if key !== null && value && (!thumb || thumb === (filters.thumb ?? thumb))}
    <a
      href={router.hrefWith({ [groupBy]: key, thumb: thumb ?? filters.thumb, error: error ?? filters.error })}
      aria-label="{plural(value, 'trace')} of {key}{thumb ? ` with thumbs ${thumb}` : error ? ' with an error' : ''}"
    >
      {formatCount(value)}
    </a>
  {:else}
    {formatCount(value)}
  {/if}
{/snippet}

<Card title="Totals" flush>
  {#snippet actions()}<Tabs label="Group by" param="by" options={TABS} />{/snippet}
  <List query={metrics}>
    {#snippet children(rows)}
      {const anyUnpriced = $derived(rows.some((row) => row.unpricedCalls))}
      <Table label="Metrics">
        {#snippet head()}
          <th>{LABELS[groupBy]}</th><th class="number">Traces</th><th class="number">Thumbs down</th>
          <th>Rate</th><th class="number">Thumbs up</th><th class="number">Errors</th>
          <th class="number">Median latency</th><th class="number">95 in 100 within</th><th class="number">Cost</th>
          {#if anyUnpriced}<th class="number" title="Calls that the cost leaves out">Unpriced calls</th>{/if}
        {/snippet}
        {#each rows as row (row.key)}
          {const rate = $derived(row.thumbsDown / row.traces)}
          <tr>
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
