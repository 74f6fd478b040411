<script lang="ts">
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import { createQuery, keepPreviousData } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import type { SettingsView } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { formatCount } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Table from '../ui/Table.svelte';

  const UNPRICED = { minUnpricedCalls: '1' };

  let { settings }: { settings: SettingsView } = $props();

  const metrics = queries.allMetrics({ groupBy: 'model', ...UNPRICED });
  const query = createQuery(() => ({
    ...metrics,
    // So that it is read again once the settings say that repricing has ended.
    queryKey: [...metrics.queryKey, settings],
    placeholderData: keepPreviousData,
    gcTime: 0,
  }));
</script>

<Card title="Unpriced calls" note="By the model of their trace. A call lacks either a price or its token counts." flush>
  <Loaded {query}>
    {#snippet children(rows)}
      {#if rows.length}
        <Table label="Unpriced calls">
          {#snippet head()}
            <th>Model</th><th class="number">Calls</th><th><span class="visually-hidden">Actions</span></th>
          {/snippet}
          {#each rows as { key: model, unpricedCalls, inputTokens } (model)}
            <tr>
              <td class="main">
                {#if model === null}
                  <span class="muted">Not named</span>
                {:else}
                  <a class="truncate" dir="auto" href={links.traces({ model, ...UNPRICED })}>{model}</a>
                {/if}
              </td>
              <td class="number">{formatCount(unpricedCalls)}</td>
              <td class="number">
                {#if inputTokens === null}
                  <span class="muted">No token counts</span>
                {:else if model !== null}
                  <Button href={links.prices(model)}>Set a price</Button>
                {/if}
              </td>
            </tr>
          {/each}
        </Table>
      {:else}
        <Empty icon={CheckCheck} title="Every call has a cost">A model without a price would be listed here.</Empty>
      {/if}
    {/snippet}
  </Loaded>
</Card>
