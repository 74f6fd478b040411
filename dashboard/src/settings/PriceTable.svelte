<script lang="ts">
  import type { Price } from '../api/types.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Opener from '../ui/Opener.svelte';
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
      <td class="number actions">
        <Opener label="Edit" variant="ghost" needs="admin">
          {#snippet dialog(onclose)}<PriceDialog existing={price} {onclose} />{/snippet}
        </Opener>
        <Opener label="Remove" variant="ghost" needs="admin">
          {#snippet dialog(onclose)}
            <FormDialog
              title="Remove this price of {price.model}?"
              submitLabel="Remove price"
              submit={() => replacePrice(price, undefined)}
              {onclose}
            >
              <p>The calls that it priced are priced again without it, and may become unpriced.</p>
            </FormDialog>
          {/snippet}
        </Opener>
      </td>
    </tr>
  {/each}
</Table>

<style>
  @media (width < 48rem) {
    .actions.number {
      padding-inline: 0;
      white-space: normal;
    }
  }
</style>
