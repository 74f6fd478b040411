<script lang="ts">
  import { untrack } from 'svelte';
  import { cache } from '../api/cache.ts';
  import { formatCost } from '../lib/format.ts';
  import { ZONE_NAME } from '../lib/local-time.ts';
  import { runQueries } from '../runs/api.ts';
  import { DatasetChoice, TargetChoice } from '../runs/form/choices.svelte.ts';
  import DatasetField from '../runs/form/DatasetField.svelte';
  import Estimate from '../runs/form/Estimate.svelte';
  import { createEstimate } from '../runs/form/estimate.svelte.ts';
  import OptionFields from '../runs/form/OptionFields.svelte';
  import { fromTexts, toTexts } from '../runs/form/options.ts';
  import TargetFields from '../runs/form/TargetFields.svelte';
  import Checkbox from '../ui/Checkbox.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';
  import { type NewSchedule, runOf, type Schedule, scheduleCommands, scheduleQueries } from './api.ts';

  let { schedule, onclose }: { schedule?: Schedule; onclose: () => void } = $props();
  const saved = untrack(() => schedule?.definition);

  const dataset = new DatasetChoice(saved?.dataset);
  const target = new TargetChoice(saved?.target ?? { version: 'production' });
  let name = $state('');
  let texts = $state(toTexts(saved ?? { repeats: 3 }));
  let nightly = $state(!!saved?.nightlyAt);
  let nightlyAt = $state(saved?.nightlyAt ?? '03:00');
  let onPublish = $state(saved?.onPublish ?? false);

  const body: NewSchedule | undefined = $derived(
    dataset.name && target.spec
      ? {
          dataset: dataset.name,
          target: target.spec,
          ...fromTexts(texts),
          sampleSeed: saved?.sampleSeed,
          nightlyAt: nightly ? nightlyAt : null,
          onPublish: onPublish && target.kind === 'prompt',
        }
      : undefined,
  );
  const estimate = createEstimate(() => body && runOf(body), runQueries.estimate);
  const costUsd = $derived(estimate.query.data?.costUsd);

  const inViewersZone = (time: string): string =>
    new Date(`${new Date().toISOString().slice(0, 10)}T${time}Z`).toLocaleTimeString(undefined, { timeStyle: 'short' });

  async function submit(): Promise<void> {
    // The API would replace it.
    const others = schedule ? [] : await cache.fetchQuery({ ...scheduleQueries.all(), staleTime: 0 });
    if (others.some((other) => other.name === name.trim()))
      throw new Error(`There is a schedule named "${name.trim()}" already.`);
    if (body) await scheduleCommands.save(schedule?.name ?? name.trim(), body);
  }
</script>

<FormDialog
  title={schedule ? `Edit ${schedule.name}` : 'New schedule'}
  variant="sheet"
  submitLabel="Save"
  disabled={!estimate.isCurrent}
  {submit}
  {onclose}
>
  {#if !schedule}<TextField label="Name" required pattern=".*\S.*" bind:value={name} />{/if}
  <DatasetField choice={dataset} />
  <TargetFields choice={target} />
  <Checkbox
    label="Run every night"
    hint="A label is looked up anew each night. A fall of 5 points is run again, and raises an alert if it holds."
    bind:checked={nightly}
  />
  {#if nightly}<TextField
      label="Time in UTC"
      hint={nightlyAt && `That is ${inViewersZone(nightlyAt)} in ${ZONE_NAME} today.`}
      type="time"
      required
      bind:value={nightlyAt}
    />{/if}
  {#if target.kind === 'prompt'}
    <Checkbox
      label="Run each new version"
      hint="As soon as a version of this prompt is published."
      bind:checked={onPublish}
    />
  {/if}
  <OptionFields bind:texts repeats={[1, 100]} subset />
  {#if body}
    <Estimate {estimate} capUsd={body.maxCostUsd} />
    <p class="note">
      That is for each run. {#if nightly && costUsd}Thirty nights come to about {formatCost(30 * costUsd)}, without
        reruns.{/if}
    </p>
  {/if}
</FormDialog>
