<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { router } from '../app/router.svelte.ts';
  import { createSettled } from '../lib/settled.svelte.ts';
  import SelectField from '../ui/SelectField.svelte';
  import TextField from '../ui/TextField.svelte';
  import { healthOf } from './api.ts';

  const KINDS = [
    { value: '', label: 'All in use' },
    { value: 'unread', label: 'Unread' },
    { value: 'unchecked', label: 'Without expectations' },
    { value: 'archived', label: 'Archived' },
  ];

  let { dataset }: { dataset: string } = $props();

  const health = createQuery(() => healthOf(dataset));
  const tags = $derived(
    new Set([...(health.data?.tags.map(({ tag }) => tag).sort() ?? []), router.params.tag ?? ''].filter(Boolean)),
  );

  const set = (name: string, value: string): void =>
    router.replace(router.hrefWith({ [name]: value, case: undefined }));

  const searched = $derived(router.params.q ?? '');
  let typed = $derived(searched);
  const settled = createSettled(() => typed);
  $effect(() => {
    const q = settled.current;
    untrack(() => q !== searched && set('q', q));
  });
</script>

<div role="search">
  <TextField label="Search cases" hideLabel type="search" placeholder="Search cases" bind:value={typed} />
  <SelectField
    label="Tag"
    hideLabel
    options={[{ value: '', label: 'Any tag' }, ...tags]}
    bind:value={() => router.params.tag ?? '', (tag) => set('tag', tag)}
  />
  <SelectField
    label="Show"
    hideLabel
    options={KINDS}
    bind:value={() => router.params.show ?? '', (kind) => set('show', kind)}
  />
</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 12rem 12rem;
    gap: var(--space-2);
    padding: var(--space-3) var(--space-4);
  }
  @media (width < 48rem) {
    div {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
    div > :global(:first-child) {
      grid-column: span 2;
    }
  }
</style>
