<script lang="ts">
  import { untrack } from 'svelte';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Checkbox from '../ui/Checkbox.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { runCommands, runQueries } from './api.ts';
  import { DatasetChoice, type Preset, TargetChoice } from './form/choices.svelte.ts';
  import DatasetField from './form/DatasetField.svelte';
  import Estimate from './form/Estimate.svelte';
  import { createEstimate } from './form/estimate.svelte.ts';
  import OptionFields from './form/OptionFields.svelte';
  import { fromTexts, toTexts } from './form/options.ts';
  import ProcessSnippet from './form/ProcessSnippet.svelte';
  import TargetFields from './form/TargetFields.svelte';
  import type { NewRun, TargetSpec } from './types.ts';

  /** With a `draft`, there is no target to choose. */
  let { preset, draft, onclose }: { preset?: Preset; draft?: TargetSpec; onclose: () => void } = $props();

  const dataset = new DatasetChoice(untrack(() => preset?.dataset));
  const target = new TargetChoice(untrack(() => preset));
  let texts = $state(toTexts({ repeats: 3 }));
  let cache = $state(false);

  const spec = $derived(draft ?? target.spec);
  const body: NewRun | undefined = $derived(
    dataset.name && spec
      ? { dataset: dataset.name, target: spec, ...fromTexts(texts), cache: cache && target.kind === 'prompt' }
      : undefined,
  );
  const estimate = createEstimate(() => body, runQueries.estimate);

  async function submit(): Promise<void> {
    if (body) router.go(links.run((await runCommands.start(body)).id));
  }
</script>

<FormDialog
  title={draft ? 'Run the draft on the dev split' : 'New run'}
  submitLabel="Start"
  disabled={!estimate.isCurrent || !estimate.query.data?.cases}
  {submit}
  {onclose}
>
  <DatasetField choice={dataset} />
  {#if draft}
    <p class="note">The run keeps a copy of the draft. It makes no version, so no app can fetch it.</p>
  {:else}
    <TargetFields choice={target} withProcess />
  {/if}
  {#if target.kind === 'process'}
    <ProcessSnippet dataset={dataset.name} />
  {:else if body}
    <OptionFields bind:texts repeats={[1, 100]} subset>
      {#if target.kind === 'prompt'}
        <Checkbox
          label="Reuse earlier answers"
          hint="Answers of this same prompt are graded again instead of paid for again. The estimate ignores this."
          bind:checked={cache}
        />
      {/if}
    </OptionFields>
    <Estimate {estimate} capUsd={body.maxCostUsd} />
  {/if}
</FormDialog>
