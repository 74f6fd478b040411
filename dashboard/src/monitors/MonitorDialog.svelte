<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { cache } from '../api/cache.ts';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import ExpectationFields from '../cases/ExpectationFields.svelte';
  import { fromTexts, toTexts } from '../cases/expectations.ts';
  import { readObjectField, toJsonField } from '../lib/json.ts';
  import { hoursAgo } from '../lib/local-time.ts';
  import Checkbox from '../ui/Checkbox.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextArea from '../ui/TextArea.svelte';
  import TextField from '../ui/TextField.svelte';
  import { type Monitor, monitorCommands, monitorQueries } from './api.ts';

  const DAYS_BACK = [
    { value: '', label: 'New traces only' },
    { value: '1', label: 'New traces and the last 24 hours' },
    { value: '7', label: 'New traces and the last 7 days' },
    { value: '30', label: 'New traces and the last 30 days' },
    { value: '90', label: 'New traces and the last 90 days' },
  ];

  let { existing, onclose }: { existing?: Monitor; onclose: () => void } = $props();
  const id = $props.id();

  const start = untrack(() => existing);
  const expected = { ...start?.expect, judges: start?.judges };
  const form = $state({
    feature: '',
    source: '',
    outputSchema: toJsonField(start?.outputSchema ?? null),
    textField: start?.textField ?? '',
    texts: toTexts(expected),
    checkToolCalls: start?.checkToolCalls ?? false,
    percent: String(Number(((start?.sampleRate ?? 0.05) * 100).toPrecision(12))),
    dailyUsd: String(start?.dailyUsd ?? 1),
    dailyCalls: String(start?.dailyCalls ?? 200),
    daysBack: start ? '' : '7',
  });

  const features = createQuery(() => ({ ...queries.allMetrics({ groupBy: 'feature' }), enabled: !start }));
  const datasets = createQuery(queries.datasets);
  const sources = $derived(datasets.data?.filter(({ outputSchema }) => outputSchema) ?? []);

  function copyFrom(name: string): void {
    const dataset = sources.find((one) => one.name === name);
    form.source = name;
    if (dataset) [form.outputSchema, form.textField] = [toJsonField(dataset.outputSchema), dataset.textField ?? ''];
  }

  async function submit(): Promise<void> {
    const feature = start?.feature ?? form.feature.trim();
    if (!feature) throw new Error('Name the feature to watch.');
    // The same request creates and replaces, so a feature that has a monitor would lose its checks.
    const others = start ? [] : await cache.fetchQuery({ ...monitorQueries.list(), staleTime: 0 });
    if (others.some((other) => other.feature === feature))
      throw new Error(`“${feature}” has a monitor already. Edit that one.`);
    const { judges = [], ...expect } = fromTexts(form.texts, expected);
    const saved = await monitorCommands.save(feature, {
      outputSchema: readObjectField('The output schema', form.outputSchema),
      textField: form.textField.trim() || null,
      expect,
      checkToolCalls: form.checkToolCalls,
      judges,
      sampleRate: Number(form.percent) / 100,
      dailyUsd: Number(form.dailyUsd),
      dailyCalls: Number(form.dailyCalls),
      checkSince: form.daysBack ? hoursAgo(24 * Number(form.daysBack)) : null,
    });
    if (!start) router.go(links.monitor(saved.feature));
  }
</script>

<FormDialog
  title={start ? 'Edit monitor' : 'New monitor'}
  variant="sheet"
  submitLabel={start ? 'Save monitor' : 'Create monitor'}
  {submit}
  {onclose}
>
  {#if !start}
    <TextField
      label="Feature"
      hint="As its traces name it."
      required
      maxlength={256}
      list={id}
      bind:value={form.feature}
    />
    <datalist {id}>
      {#each features.data ?? [] as { key } (key)}{#if key}<option value={key}></option>{/if}{/each}
    </datalist>
  {/if}
  {#if sources.length}
    <SelectField
      label="Copy the schema of a dataset"
      options={[{ value: '', label: 'Choose a dataset' }, ...sources.map(({ name }) => name)]}
      bind:value={() => form.source, copyFrom}
    />
  {/if}
  <TextArea
    label="Output schema"
    hint="A JSON Schema. An answer that fails it gets no other check."
    code
    rows={2}
    bind:value={form.outputSchema}
  />
  <TextField
    label="Text field"
    hint="The field of a JSON answer that phrases and word limits apply to."
    bind:value={form.textField}
  />
  <Checkbox
    label="Check tool calls too"
    hint="Otherwise a turn that only calls tools is no answer."
    bind:checked={form.checkToolCalls}
  />
  <ExpectationFields bind:texts={form.texts} retrieval rubric={false} />
  {#if form.texts.judges}
    <div class="columns fields">
      <TextField label="Sample (%)" type="number" required min="0" max="100" step="any" bind:value={form.percent} />
      <TextField label="Dollars a day" type="number" required min="0" step="any" bind:value={form.dailyUsd} />
      <TextField label="Calls a day" type="number" required min="0" bind:value={form.dailyCalls} />
    </div>
  {/if}
  <SelectField label="Apply to" options={DAYS_BACK} bind:value={form.daysBack} />
</FormDialog>
