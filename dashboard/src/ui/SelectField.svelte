<script lang="ts" generics="Value extends string">
  import ChevronsUpDown from '@lucide/svelte/icons/chevrons-up-down';
  import Field, { type FieldProps } from './Field.svelte';
  import type { Option } from './types.ts';

  type Props = FieldProps & { value: Value; options: readonly (Value | Option<Value>)[] };

  let { value = $bindable(), options, ...field }: Props = $props();

  const choices = $derived(
    options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option)),
  );
</script>

<Field {...field}>
  {#snippet control(attributes)}
    <div>
      <select {...attributes} bind:value>
        {#each choices as choice (choice.value)}<option value={choice.value}>{choice.label}</option>{/each}
      </select>
      <span><ChevronsUpDown size={14} /></span>
    </div>
  {/snippet}
</Field>

<style>
  div {
    position: relative;
    display: flex;
    align-items: center;
  }
  select {
    padding-right: var(--space-6);
    appearance: none;
    text-overflow: ellipsis;
  }
  span {
    position: absolute;
    right: var(--space-2);
    display: flex;
    color: var(--color-text-muted);
    pointer-events: none;
  }
</style>
