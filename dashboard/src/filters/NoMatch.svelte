<script lang="ts">
  import SearchX from '@lucide/svelte/icons/search-x';
  import { router } from '../app/router.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import { NO_FILTERS, readFilters } from './filters.ts';

  let { noun }: { noun: string } = $props();

  const onlySearch = $derived(Object.keys(readFilters(router.place.params)).join() === 'q');
</script>

<Empty icon={SearchX} title="No {noun} {onlySearch ? 'has this text' : 'matches'}">
  A search is one phrase that starts where a word does, and filters match whole values.
  {#snippet action()}<Button href={router.hrefWith(NO_FILTERS)}>Clear filters</Button>{/snippet}
</Empty>
