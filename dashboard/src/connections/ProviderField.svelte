<!-- @component Chooses a provider by name. The empty value is the default one. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import SelectField from '../ui/SelectField.svelte';
  import { connectionQueries } from './api.ts';

  let { value = $bindable() }: { value: string } = $props();

  const providers = createQuery(connectionQueries.providers);
  // It may have been removed since it was chosen, and must not turn into the default unnoticed.
  const first = untrack(() => value);
  const names = $derived(
    new Set([...(providers.data ?? []).map(({ name }) => name), first].flatMap((name) => name || [])),
  );
</script>

<SelectField label="Provider" options={[{ value: '', label: 'Default' }, ...names]} bind:value />
