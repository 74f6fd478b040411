<script lang="ts">
  import type { HTMLTextareaAttributes } from 'svelte/elements';
  import Field, { type FieldProps } from './Field.svelte';

  type Props = FieldProps & HTMLTextareaAttributes & { value: string; rows?: number; code?: boolean };

  let { label, hint, hideLabel, value = $bindable(), rows = 1, code = false, ...rest }: Props = $props();
</script>

<Field {label} {hint} {hideLabel}>
  {#snippet control(attributes)}
    <textarea
      class={{ code }}
      dir={code ? 'ltr' : 'auto'}
      spellcheck={!code}
      {rows}
      style:--rows={rows}
      {...attributes}
      {...rest}
      bind:value></textarea>
  {/snippet}
</Field>

<style>
  textarea {
    field-sizing: content;
    min-height: max(var(--control-height), var(--rows) * 1lh + 0.685rem);
    max-height: 20rem;
    resize: none;
  }
  .code {
    font-family: var(--font-mono);
    font-size: var(--text-sm);
  }
</style>
