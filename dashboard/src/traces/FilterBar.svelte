<script lang="ts">
  import ListFilter from '@lucide/svelte/icons/list-filter';
  import X from '@lucide/svelte/icons/x';
  import { router } from '../app/router.svelte.ts';
  import { formatTime } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import Opener from '../ui/Opener.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import FilterDialog from './FilterDialog.svelte';
  import { CHIP_FILTERS, FILTER_LABELS, isTimeFilter } from './filters.ts';

  const THUMBS = [
    { value: '', label: 'All' },
    { value: 'down', label: 'Thumbs down' },
    { value: 'up', label: 'Thumbs up' },
  ];

  const ERRORS = [
    { value: '', label: 'Any result' },
    { value: 'true', label: 'Errors' },
  ];

  let { filters }: { filters: Params } = $props();
</script>

<div class="row">
  <Tabs label="Thumb" param="thumb" options={THUMBS} />
  <Tabs label="Errors" param="error" options={ERRORS} />
  <Opener label="Filter" icon={ListFilter}>
    {#snippet dialog(onclose)}<FilterDialog {filters} {onclose} />{/snippet}
  </Opener>
  {#each CHIP_FILTERS as name (name)}
    {const value = $derived(filters[name])}
    {#if value}
      <a href={router.hrefWith({ [name]: undefined })} title="Remove this filter">
        <span class="muted">{FILTER_LABELS[name]}</span>
        <strong class="truncate" dir="auto">{isTimeFilter(name) ? formatTime(value) : value}</strong>
        <X size={14} />
      </a>
    {/if}
  {/each}
</div>

<style>
  a {
    display: flex;
    align-items: center;
    gap: 0.4rem;
    max-width: 20rem;
    height: var(--control-height);
    padding: 0 0.625rem;
    border: 1px solid color-mix(in srgb, var(--color-accent) 45%, transparent);
    border-radius: var(--radius-md);
    background: var(--color-accent-soft);
    font-size: var(--text-sm);
    text-decoration: none;
    white-space: nowrap;
  }
  a:hover {
    border-color: var(--color-accent);
  }
</style>
