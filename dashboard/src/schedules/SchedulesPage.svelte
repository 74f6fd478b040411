<script lang="ts">
  import AlarmClock from '@lucide/svelte/icons/alarm-clock';
  import { createQuery } from '@tanstack/svelte-query';
  import Empty from '../ui/Empty.svelte';
  import ListPage from '../ui/ListPage.svelte';
  import { scheduleQueries } from './api.ts';
  import ScheduleCard from './ScheduleCard.svelte';
  import ScheduleDialog from './ScheduleDialog.svelte';

  const query = createQuery(scheduleQueries.all);
</script>

<ListPage
  title="Schedules"
  lead="Runs that start by themselves, every night or when a version is published."
  adds="New schedule"
  {query}
  keyOf={({ name }) => name}
>
  {#snippet dialog(onclose)}<ScheduleDialog {onclose} />{/snippet}
  {#snippet card(schedule)}<ScheduleCard {schedule} />{/snippet}
  {#snippet empty()}
    <Empty icon={AlarmClock} title="No schedules yet">
      A model can change while your prompt stays the same. Add a nightly run to get an alert when the pass rate falls.
    </Empty>
  {/snippet}
</ListPage>
