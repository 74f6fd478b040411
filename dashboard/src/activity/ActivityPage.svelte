<script lang="ts">
  import { router } from '../app/router.svelte.ts';
  import FilterBar from '../filters/FilterBar.svelte';
  import { readFilters } from '../filters/filters.ts';
  import Page from '../ui/Page.svelte';
  import ActivityList from './ActivityList.svelte';

  let { noun, title, lead }: { noun: 'session' | 'user'; title: string; lead: string } = $props();

  const filters = $derived(readFilters(router.place.params));
</script>

<Page {title} {lead}>
  <FilterBar {filters} />
  {#if Object.keys(filters).length}<p class="note">The figures count only the traces that match.</p>{/if}
  <ActivityList {noun} {filters} />
</Page>
