<!-- @component Narrows a list to one dataset, which the URL holds. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { router } from '../app/router.svelte.ts';
  import SelectField from '../ui/SelectField.svelte';

  const datasets = createQuery(queries.datasets);
  const chosen = $derived(router.params.dataset ?? '');
  const names = $derived(new Set([...(datasets.data ?? []).map(({ name }) => name), chosen].filter(Boolean)));
</script>

{#if names.size > 1 || chosen}
  <SelectField
    label="Only this dataset"
    hideLabel
    options={[{ value: '', label: 'All datasets' }, ...names]}
    bind:value={() => chosen, (dataset) => router.go(router.hrefWith({ dataset, tick: undefined }))}
  />
{/if}
