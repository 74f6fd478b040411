<script lang="ts" module>
  interface Choices {
    dataset?: string;
    prompt?: string;
    version?: string;
    baseline?: string;
  }

  export interface StartProps {
    kind: 'run' | 'release';
    preset?: Choices;
  }
</script>

<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { commands } from '../api/commands.ts';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { plural } from '../lib/format.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';

  let { title, kind, preset, onclose }: StartProps & { title: string; onclose: () => void } = $props();

  const chosen: Choices = $state({ ...untrack(() => preset) });
  let repeats = $state('3');

  const pick = (options: string[], wanted: string | undefined, otherwise = options[0]): string =>
    options.find((option) => option === wanted) ?? otherwise ?? '';

  const datasetList = createQuery(queries.datasets);
  const datasets = $derived(datasetList.data?.map(({ name }) => name) ?? []);
  const dataset = $derived(pick(datasets, chosen.dataset));

  const promptList = createQuery(queries.prompts);
  const prompts = $derived(promptList.data?.map(({ name }) => name) ?? []);
  const prompt = $derived(pick(prompts, chosen.prompt));

  const versionList = createQuery(() => ({ ...queries.versions(prompt), enabled: !!prompt }));
  const versions = $derived(versionList.data?.map(({ version }) => version) ?? []);
  const version = $derived(pick(versions, chosen.version));
  const baseline = $derived(pick(versions, chosen.baseline, versions[versions.indexOf(version) + 1]));

  const size = $derived(datasetList.data?.find(({ name }) => name === dataset));
  const cases = $derived(size ? size.devCases + (kind === 'release' ? size.heldOutCases : 0) : 0);
  const draws = $derived(plural(cases * Number(repeats) * (kind === 'release' ? 2 : 1), 'answer'));

  async function submit(): Promise<void> {
    const common = { dataset, prompt, repeats: Number(repeats) };
    if (kind === 'run') return router.go(links.run((await commands.startRun({ ...common, version })).id));
    const { id, reused } = await commands.startReleaseCheck({ ...common, candidate: version, baseline });
    if (reused) toasts.show('This very comparison was made before, so its verdict stands.');
    router.go(links.releaseCheck(id));
  }
</script>

{#snippet select(label: string, name: keyof Choices, value: string, options: string[], hint?: string)}
  <SelectField {label} {hint} {options} bind:value={() => value, (next) => next && (chosen[name] = next)} />
{/snippet}

<FormDialog {title} submitLabel="Start" disabled={!dataset || !version} {submit} {onclose}>
  <Problem message={(datasetList.error ?? promptList.error ?? versionList.error)?.message} />
  {#if datasetList.data?.length === 0}
    <Notice tone="info">There are no cases to run yet. <a href={links.datasets()}>Create a dataset</a> first.</Notice>
  {:else if promptList.data?.length === 0}
    <Notice tone="info">There is no prompt to test yet. <a href={links.prompts()}>Add a prompt</a> first.</Notice>
  {:else}
    {@render select('Dataset', 'dataset', dataset, datasets)}
    {@render select('Prompt', 'prompt', prompt, prompts)}
    <div class="columns fields">
      {#if kind === 'run'}
        {@render select('Version', 'version', version, versions)}
      {:else}
        {@render select('Candidate', 'version', version, versions, 'The version to release.')}
        {@render select('Baseline', 'baseline', baseline, versions, 'The version in use now.')}
      {/if}
    </div>
    <TextField
      label="Draws per case"
      hint="Models vary, so each case is answered and graded this many times."
      type="number"
      min={kind === 'run' ? 1 : 3}
      max={kind === 'run' ? 100 : 20}
      required
      bind:value={repeats}
    />
    <p class="note">
      {#if kind === 'run'}
        Runs {plural(cases, 'dev case')}: {draws} from your provider, plus any judging.
      {:else}
        Runs both versions on {plural(cases, 'case')}, held-out ones included: {draws} from your provider, plus any judging,
        and more if the candidate looks worse.
      {/if}
    </p>
  {/if}
</FormDialog>
