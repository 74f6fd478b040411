<script lang="ts">
  import { checkLabel } from '../cases/expectations.ts';
  import { asText } from '../lib/json.ts';
  import Labelled from '../ui/Labelled.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import type { ImportPreview } from './api.ts';

  const LABELS: Record<string, string> = {
    id: 'Id',
    input: 'Input',
    inputJson: 'Input, read as JSON',
    variables: 'All variables, as JSON',
    tags: 'Tags',
    weight: 'Weight',
    split: 'Split',
    expect: 'All expectations, as JSON',
    variable: 'A variable of this name',
    ignore: 'Ignore',
  };

  interface Props {
    preview: ImportPreview;
    chosen: Record<string, string>;
    onmap: (changes: Record<string, string>) => void;
  }

  let { preview, chosen, onmap }: Props = $props();

  const options = $derived(preview.targets.map((value) => ({ value, label: LABELS[value] ?? checkLabel(value) })));
  const open = $derived(preview.columns.filter(({ target }) => !target));
</script>

{#if preview.columns.length}
  <Labelled label="Columns">
    {#each preview.columns as { name, target, example } (name)}
      <div class="column">
        <div>
          <strong class="truncate" dir="auto">{name}</strong>
          <span class="truncate note" dir="auto">{asText(example).slice(0, 200)}</span>
        </div>
        <SelectField
          label="Column {name}"
          hideLabel
          options={target ? options : [{ value: '', label: 'Choose…' }, ...options]}
          bind:value={
            () => (Object.hasOwn(chosen, name) ? chosen[name] : target) ?? '', (next) => next && onmap({ [name]: next })
          }
        />
      </div>
    {/each}
    {#if open.length > 1}
      <button
        class="text-button"
        type="button"
        onclick={() => onmap(Object.fromEntries(open.map(({ name }) => [name, 'ignore'])))}
      >
        Ignore the {open.length} columns that are left
      </button>
    {/if}
  </Labelled>
{/if}

<style>
  .column {
    display: grid;
    grid-template-columns: minmax(0, 1fr) min(14rem, 55%);
    align-items: center;
    gap: var(--space-3);
  }
</style>
