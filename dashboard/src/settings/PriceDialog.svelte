<script lang="ts">
  import { untrack } from 'svelte';
  import type { Price } from '../api/types.ts';
  import { fromLocalField, TIME_ZONE, toLocalField } from '../lib/local-time.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import TextField from '../ui/TextField.svelte';
  import { RATES, replacePrice } from './prices.ts';

  let { existing, model = '', onclose }: { existing?: Price; model?: string; onclose: () => void } = $props();

  const form = $state(
    untrack(() => ({
      model: existing?.model ?? model,
      from: toLocalField(existing?.from ?? ''),
      rates: RATES.map((rate) => ({ ...rate, typed: String(existing?.[rate.name] ?? '') })),
    })),
  );

  const submit = (): Promise<void> =>
    replacePrice(existing, {
      ...Object.fromEntries(form.rates.map(({ name, typed }) => [name, typed ? Number(typed) : null])),
      model: form.model.trim(),
      from: fromLocalField(form.from, existing?.from ?? '') || null,
    } as Price);
</script>

<FormDialog title={existing ? 'Edit price' : 'New price'} submitLabel="Save price" {submit} {onclose}>
  <TextField
    label="Model"
    hint="It also covers this name followed by a release date."
    required
    bind:value={form.model}
  />
  <p class="note">US dollars for a million tokens.</p>
  <div class="columns" style:--column-width="10rem">
    {#each form.rates as rate (rate.name)}
      <TextField
        label={rate.label}
        type="number"
        min={0}
        step="any"
        required={rate.required}
        placeholder={rate.required ? undefined : 'As input'}
        bind:value={rate.typed}
      />
    {/each}
  </div>
  <TextField
    label="From"
    hint="In {TIME_ZONE}. Leave it empty to price earlier calls too."
    type="datetime-local"
    bind:value={form.from}
  />
</FormDialog>
