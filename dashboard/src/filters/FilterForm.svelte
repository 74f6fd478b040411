<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { queries } from '../api/queries.ts';
  import { router } from '../app/router.svelte.ts';
  import { fromLocalField, hoursAgo, TIME_ZONE, toLocalField } from '../lib/local-time.ts';
  import { type Params, valuesOf } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import { type Filter, GROUPS, type Input, TIME } from './filters.ts';

  const RECENT_HOURS = { 'Last hour': 1, '24 hours': 24, '7 days': 7 * 24, '30 days': 30 * 24 };

  let { filter, filters, onclose }: { filter: Filter; filters: Params; onclose: () => void } = $props();
  const id = $props.id();

  function toField({ param, type, choices = {} }: Input): string {
    if (param === 'tag') return '';
    const [value = Object.keys(choices)[0] ?? ''] = valuesOf(filters[param]);
    return type === 'datetime-local' ? toLocalField(value) : value;
  }

  function fromField({ param, type }: Input, value: string): Params[string] {
    const before = valuesOf(filters[param]);
    if (param === 'tag') return [...before.filter((tag) => tag !== value), value];
    return type === 'datetime-local' ? fromLocalField(value, before[0]) : value;
  }

  const fields = $state(untrack(() => filter.inputs.map((input) => ({ input, value: toField(input) }))));
  const groupBy = $derived(GROUPS.find((group) => group === filter.inputs[0]?.param));
  const known = createQuery(() => ({ ...queries.allMetrics({ groupBy }), enabled: !!groupBy }));

  async function submit(): Promise<void> {
    const entries = fields.map(({ input, value }) => [input.param, fromField(input, value.trim())]);
    router.go(router.hrefWith(Object.fromEntries(entries)));
  }

  function showRecent(hours: number): void {
    router.go(router.hrefWith({ from: hoursAgo(hours), to: undefined }));
    onclose();
  }
</script>

<FormDialog title={filter.label} submitLabel="Apply" {submit} {onclose}>
  {#if filter === TIME}
    <div class="row">
      {#each Object.entries(RECENT_HOURS) as [label, hours] (label)}
        <Button onclick={() => showRecent(hours)}>{label}</Button>
      {/each}
    </div>
  {/if}
  <div class="columns" style:--column-width="13rem">
    {#each fields as field (field.input.param)}
      {const { label, type, choices } = $derived(field.input)}
      {#if choices}
        {const options = $derived(Object.entries(choices).map(([value, wording]) => ({ value, label: wording })))}
        <SelectField {label} {options} bind:value={field.value} />
      {:else}
        <TextField
          {label}
          {type}
          step={type === 'number' ? 'any' : undefined}
          list={groupBy && id}
          bind:value={field.value}
        />
      {/if}
    {/each}
  </div>
  <datalist {id}>
    {#each known.data ?? [] as { key } (key)}{#if key}<option value={key}></option>{/if}{/each}
  </datalist>
  {#if filter === TIME}
    <p class="note">Times are in {TIME_ZONE}.</p>
  {:else if filter.inputs.some(({ type, choices }) => type === 'text' && !choices)}
    <p class="note">Text must match whole and exactly.</p>
  {/if}
</FormDialog>
