<script lang="ts">
  import ListFilter from '@lucide/svelte/icons/list-filter';
  import type { Params } from '../lib/url.ts';
  import Opener from '../ui/Opener.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import Chips from './Chips.svelte';
  import FilterDialog from './FilterDialog.svelte';
  import SearchBox from './SearchBox.svelte';

  const THUMBS = [
    { value: '', label: 'All' },
    { value: 'down', label: 'Thumbs down' },
    { value: 'up', label: 'Thumbs up' },
  ];

  let { filters }: { filters: Params } = $props();
</script>

<div class="stack tight">
  <SearchBox>
    <Opener label="Filter" icon={ListFilter}>
      {#snippet dialog(onclose)}<FilterDialog {filters} {onclose} />{/snippet}
    </Opener>
    <Tabs label="Thumb" param="thumb" options={THUMBS} />
  </SearchBox>
  <Chips {filters} />
</div>
