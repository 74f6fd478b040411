<script lang="ts">
  import { untrack } from 'svelte';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { DatasetChoice, type Preset, TargetChoice } from '../runs/form/choices.svelte.ts';
  import DatasetField from '../runs/form/DatasetField.svelte';
  import Estimate from '../runs/form/Estimate.svelte';
  import { createEstimate } from '../runs/form/estimate.svelte.ts';
  import OptionFields from '../runs/form/OptionFields.svelte';
  import { fromTexts, toTexts } from '../runs/form/options.ts';
  import TargetFields from '../runs/form/TargetFields.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import { type NewReleaseCheck, type ReleaseCheck, releaseCommands, releaseQueries } from './api.ts';
  import RecordingField from './baselines/RecordingField.svelte';
  import { RecordingChoice } from './baselines/recording-choice.svelte.ts';
  import { fromLimitTexts, MODES, RULES, toLimitTexts } from './setup.ts';

  /** With `earlier`, the form asks for that check again. */
  let props: { preset?: Preset; earlier?: ReleaseCheck; onclose: () => void } = $props();
  const { preset, earlier } = untrack(() => props);

  const dataset = new DatasetChoice(earlier?.dataset ?? preset?.dataset);
  const candidate = new TargetChoice(earlier?.candidate ?? preset);
  const called = new TargetChoice(earlier?.baseline, candidate);
  const recorded = new RecordingChoice(() => dataset.name, earlier?.baseline);
  let mode = $state(earlier?.mode ?? 'live');
  let rule = $state(earlier?.rule ?? 'adaptive');
  let texts = $state(toTexts({ repeats: earlier?.repeats ?? 3, ...earlier?.options }));
  const limits = $state(toLimitTexts(earlier?.limits ?? {}));

  const baseline = $derived(mode === 'live' ? called.release : recorded.spec);
  const body: NewReleaseCheck | undefined = $derived(
    dataset.name && candidate.release && baseline
      ? {
          dataset: dataset.name,
          candidate: candidate.release,
          baseline,
          mode,
          rule,
          limits: fromLimitTexts(limits),
          ...fromTexts(texts),
        }
      : undefined,
  );
  const estimate = createEstimate(() => body, releaseQueries.estimate);

  async function submit(): Promise<void> {
    if (!body) return;
    const { id, reused } = await releaseCommands.start(body);
    router.go(links.releaseCheck(id, { reused: reused && !earlier ? 'true' : undefined }));
  }
</script>

<FormDialog
  title={earlier ? 'Resume the release check' : 'New release check'}
  variant="sheet"
  submitLabel={earlier ? 'Resume' : 'Start'}
  disabled={!estimate.isCurrent}
  {submit}
  onclose={props.onclose}
>
  <DatasetField choice={dataset} />
  {#if dataset.dataset?.heldOutCases === 0}
    <Notice tone="warning">This dataset has no held-out case, so no version can pass.</Notice>
  {:else if earlier && dataset.dataset && dataset.dataset.revision !== earlier.datasetRevision}
    <Notice tone="info">The dataset has changed since, so this starts a new check.</Notice>
  {/if}
  <div class="columns fields">
    <SelectField label="Mode" hint={MODES[mode].hint} options={Object.values(MODES)} bind:value={mode} />
    <SelectField label="Rule" hint={RULES[rule].hint} options={Object.values(RULES)} bind:value={rule} />
  </div>
  <TargetFields choice={candidate} label="Candidate" forRelease withProcess />
  {#if candidate.kind === 'process'}
    <p class="note">
      A check of your own process starts from your code, with the SDK and a release key. It then appears here.
    </p>
  {:else}
    {#if mode === 'live'}
      <TargetFields choice={called} label="Baseline" forRelease />
    {:else}
      <RecordingField choice={recorded} />
    {/if}
    <OptionFields bind:texts repeats={[3, 20]} unfolded={Object.values(limits).some(Boolean)}>
      <div class="columns fields">
        <TextField
          label="Lowest pass rate in %"
          placeholder="No floor"
          type="number"
          min={0}
          max={100}
          step="any"
          bind:value={limits.minPassRate}
        />
        <TextField
          label="Most USD per answer"
          placeholder="No ceiling"
          type="number"
          min={0}
          step="any"
          bind:value={limits.maxCostPerAnswerUsd}
        />
        <TextField
          label="Most latency in ms"
          hint="95 in 100 answers must be faster."
          placeholder="No ceiling"
          type="number"
          min={0}
          step="any"
          bind:value={limits.maxP95LatencyMs}
        />
      </div>
    </OptionFields>
    {#if body}<Estimate {estimate} capUsd={body.maxCostUsd} />{/if}
  {/if}
</FormDialog>
