<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import Field, { type FieldProps } from './Field.svelte';

  type Props = FieldProps & HTMLInputAttributes & { value: string };

  let { label, hint, hideLabel, value = $bindable(), ...rest }: Props = $props();
</script>

<Field {label} {hint} {hideLabel}>
  {#snippet control(attributes)}
    <!-- The value stays text for every type, where a plain binding would make numbers of some. -->
    <input
      dir="auto"
      autocomplete="off"
      {...attributes}
      {...rest}
      bind:value={() => value, (next) => (value = String(next ?? ''))}
    />
  {/snippet}
</Field>
