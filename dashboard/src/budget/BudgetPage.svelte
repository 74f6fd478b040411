<script lang="ts">
  import { links } from '../app/links.ts';
  import { formatCost } from '../lib/format.ts';
  import SettingsPage from '../settings/SettingsPage.svelte';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Opener from '../ui/Opener.svelte';
  import BudgetDialog from './BudgetDialog.svelte';
  import SpendingTable from './SpendingTable.svelte';
</script>

<SettingsPage title="Budget" lead="What runs and release checks may spend on models each day.">
  {#snippet children({ budget })}
    {const { dailyUsd, releaseReserveUsd, perPersonUsd } = $derived(budget)}
    <Card
      title={dailyUsd === null
        ? 'The project has no daily limit'
        : `The project may spend ${formatCost(dailyUsd)} a day`}
    >
      {#snippet actions()}
        <Opener label="Change" variant="primary" needs="admin">
          {#snippet dialog(onclose)}<BudgetDialog saved={budget} {onclose} />{/snippet}
        </Opener>
      {/snippet}
      <Facts
        facts={[
          {
            label: 'Release checks',
            value: releaseReserveUsd ? `${formatCost(releaseReserveUsd)} is kept for them` : 'Nothing is kept for them',
          },
          {
            label: 'Each person',
            value: perPersonUsd === null ? 'No limit' : `${formatCost(perPersonUsd)} a day on runs`,
          },
        ]}
      />
      <p class="note">
        A run that reaches a limit stops, and can be resumed. Calls to a model without a price are not counted:
        <a href={links.prices()}>set one</a>.
      </p>
    </Card>
    <Card title="Spent today" note="The day starts at midnight UTC." flush><SpendingTable {budget} /></Card>
  {/snippet}
</SettingsPage>
