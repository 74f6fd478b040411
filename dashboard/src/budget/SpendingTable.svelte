<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { formatCost, plural } from '../lib/format.ts';
  import type { Spending } from '../runs/types.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Meter from '../ui/Meter.svelte';
  import Notice from '../ui/Notice.svelte';
  import Table from '../ui/Table.svelte';
  import { type Budget, spendingToday } from './api.ts';

  let { budget }: { budget: Budget } = $props();

  const query = createQuery(spendingToday);

  function rowsOf({
    totalUsd,
    releaseUsd,
    byPerson,
  }: Spending): { label: string; usd: number; limitUsd: number | null }[] {
    const { dailyUsd, releaseReserveUsd, perPersonUsd } = budget;
    return [
      { label: 'The whole project', usd: totalUsd, limitUsd: dailyUsd },
      { label: 'Release checks and baselines', usd: releaseUsd, limitUsd: null },
      {
        label: 'All runs',
        usd: byPerson.reduce((sum, { usd }) => sum + usd, 0),
        limitUsd: dailyUsd && dailyUsd - releaseReserveUsd,
      },
      ...byPerson.map(({ actor, usd }) => ({ label: `Runs of ${actor}`, usd, limitUsd: perPersonUsd })),
    ];
  }
</script>

<Loaded {query}>
  {#snippet children(spending)}
    {#if spending.unpricedCalls}
      <div class="unpriced">
        <Notice tone="warning">
          No limit could count {plural(spending.unpricedCalls, 'call')} today, for lack of a price or of token counts. More
          may have been spent than is shown. <a href={links.prices()}>Prices</a>
        </Notice>
      </div>
    {/if}
    <Table label="Spending">
      {#snippet head()}<th>On</th><th class="number">Spent</th><th class="number">Limit</th><th class="wide-only">
          Used
        </th>{/snippet}
      {#each rowsOf(spending) as { label, usd, limitUsd } (label)}
        {const isUsedUp = $derived(limitUsd !== null && usd >= limitUsd)}
        <tr>
          <td class="main"><span class="truncate">{label}</span></td>
          <td class="number">{formatCost(usd)}</td>
          <td class="number muted">{limitUsd === null ? 'None' : formatCost(limitUsd)}{isUsedUp ? ', used up' : ''}</td>
          <td class="wide-only">
            {#if limitUsd !== null}<Meter
                share={isUsedUp ? 1 : usd / limitUsd}
                tone={isUsedUp ? 'danger' : 'info'}
              />{/if}
          </td>
        </tr>
      {/each}
    </Table>
  {/snippet}
</Loaded>

<style>
  .unpriced {
    padding: var(--space-3);
  }
</style>
