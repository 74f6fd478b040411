<!-- @component The filters in force, each as a link to the page without it. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { router } from '../app/router.svelte.ts';
  import { type Params, valuesOf } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import { INPUTS, NO_FILTERS } from './filters.ts';

  let { filters }: { filters: Params } = $props();

  const chips = $derived(
    INPUTS.flatMap(({ param, chip, choices, format }) =>
      valuesOf(filters[param]).map((value, _index, values) => ({
        name: chip,
        shown: choices?.[value] ?? format?.(value) ?? value,
        without: router.hrefWith({ [param]: values.filter((other) => other !== value) }),
      })),
    ),
  );
</script>

{#if chips.length}
  <div class="row" role="group" aria-label="Filters">
    {#each chips as { name, shown, without }, index (index)}
      <a href={without} title="Remove this filter">
        <span class="muted">{name}</span>
        <strong class="truncate" dir="auto">{shown}</strong>
        <X size={14} />
      </a>
    {/each}
    {#if chips.length > 1}<Button variant="ghost" href={router.hrefWith(NO_FILTERS)}>Clear all</Button>{/if}
  </div>
{/if}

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
