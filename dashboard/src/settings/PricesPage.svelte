<script lang="ts">
  import CircleDollarSign from '@lucide/svelte/icons/circle-dollar-sign';
  import Plus from '@lucide/svelte/icons/plus';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { router } from '../app/router.svelte.ts';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import Notice from '../ui/Notice.svelte';
  import Opener from '../ui/Opener.svelte';
  import PriceDialog from './PriceDialog.svelte';
  import PriceTable from './PriceTable.svelte';
  import SettingsPage from './SettingsPage.svelte';
  import UnpricedModels from './UnpricedModels.svelte';
</script>

<SettingsPage title="Prices" lead="Well-known models are priced from a built-in list. Your own prices come before it.">
  {#snippet children(settings)}
    {const { prices, repricing } = $derived(settings)}
    {#if repricing}
      <Notice tone="info" icon={RefreshCw}>Stored costs are being brought in line with these prices.</Notice>
    {/if}
    <Card title="Your prices" note="US dollars for a million tokens." flush>
      {#snippet actions()}
        <Opener label="New price" icon={Plus} variant="primary" needs="admin">
          {#snippet dialog(onclose)}<PriceDialog {onclose} />{/snippet}
        </Opener>
      {/snippet}
      {#if prices.length}
        <PriceTable {prices} />
      {:else}
        <Empty icon={CircleDollarSign} title="No prices of your own">
          Add one for a model that you host, have tuned, or pay a special rate for.
        </Empty>
      {/if}
    </Card>
    <UnpricedModels {settings} />
  {/snippet}
</SettingsPage>

{#if router.params.add}
  <PriceDialog model={router.params.add} onclose={() => router.replace(router.hrefWith({ add: undefined }))} />
{/if}
