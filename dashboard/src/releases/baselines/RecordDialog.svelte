<script lang="ts">
  import { untrack } from 'svelte';
  import { links } from '../../app/links.ts';
  import { router } from '../../app/router.svelte.ts';
  import { toasts } from '../../app/toasts.svelte.ts';
  import { DatasetChoice, TargetChoice } from '../../runs/form/choices.svelte.ts';
  import DatasetField from '../../runs/form/DatasetField.svelte';
  import { createEstimate } from '../../runs/form/estimate.svelte.ts';
  import Estimate from '../../runs/form/Estimate.svelte';
  import OptionFields from '../../runs/form/OptionFields.svelte';
  import { fromTexts, toTexts } from '../../runs/form/options.ts';
  import TargetFields from '../../runs/form/TargetFields.svelte';
  import Checkbox from '../../ui/Checkbox.svelte';
  import FormDialog from '../../ui/FormDialog.svelte';
  import { type Baseline, releaseCommands, releaseQueries } from '../api.ts';

  /** With `earlier`, the form asks for that recording again. */
  let props: { earlier?: Baseline; onclose: () => void } = $props();
  const { earlier } = untrack(() => props);

  const dataset = new DatasetChoice(earlier?.dataset);
  const target = new TargetChoice(earlier?.target ?? { version: 'production' });
  let texts = $state(toTexts({ repeats: earlier?.repeats ?? 3, ...earlier?.options }));
  let refresh = $state(false);

  const cases = $derived((dataset.dataset?.devCases ?? 0) + (dataset.dataset?.heldOutCases ?? 0));

  const body = $derived(
    cases && target.release
      ? { dataset: dataset.name, target: target.release, refresh, ...fromTexts(texts) }
      : undefined,
  );
  const estimate = createEstimate(() => body, releaseQueries.baselineEstimate);

  async function submit(): Promise<void> {
    if (!body) return;
    const { id, reused } = await releaseCommands.record(body);
    if (reused && !earlier) toasts.show('This baseline was asked for before, so that recording is kept.');
    router.go(links.baseline(id));
  }
</script>

<FormDialog
  title={earlier ? 'Resume the recording' : 'Record a baseline'}
  submitLabel={earlier ? 'Resume' : 'Record'}
  disabled={!estimate.isCurrent}
  {submit}
  onclose={props.onclose}
>
  <DatasetField choice={dataset} />
  <TargetFields choice={target} forRelease />
  <OptionFields bind:texts repeats={[3, 30]}>
    <Checkbox
      label="Record it anew"
      hint="Even if it is recorded already, as is needed once the provider's model has changed."
      bind:checked={refresh}
    />
  </OptionFields>
  {#if body}<Estimate {estimate} capUsd={body.maxCostUsd} />{/if}
</FormDialog>
