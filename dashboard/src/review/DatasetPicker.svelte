<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { session } from '../app/session.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import SelectField from '../ui/SelectField.svelte';

  const LAST_DATASET = `goldtrace.dataset.${session.projectId}`;

  let { value = $bindable(), oncreate }: { value: string; oncreate: () => void } = $props();

  const query = createQuery(queries.datasets);
  const names = $derived(query.data?.map(({ name }) => name) ?? []);

  // A reviewer usually fills one dataset, so the choice carries over to the next trace.
  $effect.pre(() => {
    if (value) localStorage.setItem(LAST_DATASET, value);
    else value = names.find((name) => name === localStorage.getItem(LAST_DATASET)) ?? names[0] ?? '';
  });
</script>

<Loaded {query}>
  {#if names.length}
    <div>
      <SelectField label="Dataset" options={names} bind:value />
      <button type="button" class="text-button" aria-label="New dataset" onclick={oncreate}>New</button>
    </div>
  {:else}
    <Button icon={Plus} aria-label="Create a dataset for this case" onclick={oncreate}>Create a dataset</Button>
  {/if}
</Loaded>

<style>
  div {
    position: relative;
  }
  button {
    position: absolute;
    inset: 0 0 auto auto;
  }
</style>
