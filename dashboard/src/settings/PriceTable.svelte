<script lang="ts">
  import type { Price } from '../api/types.ts';
  import RowActions from '../ui/RowActions.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import PriceDialog from './PriceDialog.svelte';
  import { keyOf, RATES, replacePrice } from './prices.ts';

  const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumFractionDigits: 10 }).format;

  let { prices }: { prices: Price[] } = $props();

  const sorted = $derived(
    prices.toSorted((a, b) => a.model.localeCompare(b.model) || keyOf(a).localeCompare(keyOf(b))),
  );
</script>

<Table label="Prices">
  {#snippet head()}
    <th>Model</th>
    {#each RATES as { label, required } (label)}<th class={['number', { 'wide-only': !required }]}>{label}</th>{/each}
    <th><span class="visually-hidden">Actions</span></th>
  {/snippet}
  {#each sorted as price (keyOf(price))}
    <tr>
      <td class="main">
        <strong class="truncate" dir="auto">{price.model}</strong>
        {#if price.from}<span class="truncate muted">From <Time value={price.from} /></span>{/if}
      </td>
      {#each RATES as { name, required } (name)}
        <td class={['number', { 'wide-only': !required, muted: price[name] == null }]}>
          {dollars(price[name] ?? price.input)}
        </td>
      {/each}
      <td>
        <RowActions noun="price" name={price.model} remove={() => replacePrice(price, undefined)}>
          {#snippet editor(onclose)}<PriceDialog existing={price} {onclose} />{/snippet}
          The calls that it priced are priced again without it, and may become unpriced.
        </RowActions>
      </td>
    </tr>
  {/each}
</Table>
