<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { healthOf } from '../datasets/api.ts';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import type { CaseForm } from './case-form.svelte.ts';
  import { splitList } from './expectations.ts';

  const SPLITS = [
    { value: '', label: 'Automatic' },
    { value: 'dev', label: 'Dev' },
    { value: 'held-out', label: 'Held-out' },
  ] as const;

  const CONSEQUENCES: Record<CaseForm['split'], string> = {
    '': 'About 30% are held out: sealed, and never shown again.',
    dev: 'A dev case can be read, edited and run at any time.',
    'held-out': 'It will be sealed: only release checks run it, and it is never shown again.',
  };

  /** A case that exists keeps its split. */
  let { dataset, form = $bindable(), exists = false }: { dataset: string; form: CaseForm; exists?: boolean } = $props();
  const id = $props.id();
  let tagging = $state(false);

  const health = createQuery(() => ({ ...healthOf(dataset), enabled: tagging && !!dataset }));
  // The browser completes a whole field, so each of the dataset's tags is offered after those already typed.
  const completions = $derived.by(() => {
    const before = /^.*,\s*/.exec(form.tags)?.[0] ?? '';
    const given = splitList(before, ',');
    return health.data?.tags.filter(({ tag }) => !given.includes(tag)).map(({ tag }) => before + tag) ?? [];
  });
</script>

<div class="stack tight">
  <div class="columns fields">
    <TextField
      label="Tags"
      placeholder="Comma-separated"
      data-key="t"
      list={id}
      onfocus={() => (tagging = true)}
      bind:value={form.tags}
    />
    {#if !exists}<SelectField label="Split" options={SPLITS} bind:value={form.split} />{/if}
  </div>
  <datalist {id}>
    {#each completions as value (value)}<option {value}></option>{/each}
  </datalist>
  {#if !exists}<p class="note">{CONSEQUENCES[form.split]}</p>{/if}
</div>
