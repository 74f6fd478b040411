<script lang="ts" module>
  export interface FieldProps {
    label: string;
    hint?: string;
    hideLabel?: boolean;
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';

  type Control = Snippet<[{ id: string; 'aria-describedby': string | undefined }]>;

  let { label, hint, hideLabel = false, control }: FieldProps & { control: Control } = $props();
  const id = $props.id();
</script>

<div>
  <label for={id} class={{ 'visually-hidden': hideLabel }}>{label}</label>
  {@render control({ id, 'aria-describedby': hint && `${id}-hint` })}
  {#if hint}<p id="{id}-hint" class="muted">{hint}</p>{/if}
</div>

<style>
  div {
    position: relative;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: var(--space-1);
  }
  label {
    font-size: var(--text-sm);
    font-weight: var(--weight-medium);
  }
  p {
    font-size: var(--text-xs);
  }
</style>
