<script lang="ts">
  import AlarmClock from '@lucide/svelte/icons/alarm-clock';
  import Plus from '@lucide/svelte/icons/plus';
  import { createQuery } from '@tanstack/svelte-query';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import { scheduleQueries } from './api.ts';
  import ScheduleCard from './ScheduleCard.svelte';
  import ScheduleDialog from './ScheduleDialog.svelte';

  const query = createQuery(scheduleQueries.all);
</script>

<Page title="Schedules" lead="Runs that start by themselves, every night or when a version is published.">
  {#snippet actions()}
    <Opener label="New schedule" icon={Plus} variant="primary" needs="edit">
      {#snippet dialog(onclose)}<ScheduleDialog {onclose} />{/snippet}
    </Opener>
  {/snippet}
  <List {query}>
    {#snippet children(schedules)}
      {#each schedules as schedule (schedule.name)}<ScheduleCard {schedule} />{/each}
    {/snippet}
    {#snippet empty()}
      <Card flush>
        <Empty icon={AlarmClock} title="No schedules yet">
          A model can change while your prompt stays the same. Add a nightly run to get an alert when the pass rate
          falls.
        </Empty>
      </Card>
    {/snippet}
  </List>
</Page>
