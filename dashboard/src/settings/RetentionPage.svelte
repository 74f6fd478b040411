<script lang="ts">
  import { plural } from '../lib/format.ts';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Opener from '../ui/Opener.svelte';
  import RetentionDialog from './RetentionDialog.svelte';
  import SettingsPage from './SettingsPage.svelte';
</script>

<SettingsPage title="Retention" lead="How long this project keeps what your app sends.">
  {#snippet children({ retentionDays: days })}
    <Card title={days === null ? 'Traces are kept for ever' : `Traces are kept for ${plural(days, 'day')}`}>
      {#snippet actions()}
        <Opener label="Change" variant="primary" needs="admin">
          {#snippet dialog(onclose)}<RetentionDialog saved={days} {onclose} />{/snippet}
        </Opener>
      {/snippet}
      <Facts
        facts={[
          { label: 'Deleted', value: days === null ? 'Nothing' : 'Older traces, with their spans and feedback' },
          { label: 'Always kept', value: 'Cases, also those made from a trace that has expired, and their results' },
        ]}
      />
      <p class="note">To remove the cases too, erase the trace or its user from its own page.</p>
    </Card>
  {/snippet}
</SettingsPage>
