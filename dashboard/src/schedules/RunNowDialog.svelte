<script lang="ts">
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { runQueries } from '../runs/api.ts';
  import Estimate from '../runs/form/Estimate.svelte';
  import { createEstimate } from '../runs/form/estimate.svelte.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import { runOf, type Schedule, scheduleCommands } from './api.ts';

  let { schedule, onclose }: { schedule: Schedule; onclose: () => void } = $props();

  const estimate = createEstimate(() => runOf(schedule.definition), runQueries.estimate);
  const submit = async (): Promise<void> => router.go(links.run((await scheduleCommands.runNow(schedule.name)).id));
</script>

<FormDialog title="Run {schedule.name} now" submitLabel="Start" disabled={!estimate.isCurrent} {submit} {onclose}>
  <p>It counts as a nightly run, and is compared with the one before it.</p>
  <Estimate {estimate} capUsd={schedule.definition.maxCostUsd} />
</FormDialog>
