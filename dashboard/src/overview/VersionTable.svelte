<!-- @component Each version's figures over the whole range. -->
<script lang="ts">
  import { links } from '../app/links.ts';
  import Dot from '../charts/Dot.svelte';
  import type { Params } from '../lib/url.ts';
  import Card from '../ui/Card.svelte';
  import Table from '../ui/Table.svelte';
  import type { Overview } from './api.ts';
  import { filtersOf, MEASURES, nameOf, rangeOf } from './measures.ts';

  const ON_A_PHONE = 2;

  let { overview, scope }: { overview: Overview; scope: Params } = $props();
</script>

<Card title="By prompt version" flush>
  <Table label="Prompt versions">
    {#snippet head()}
      <th>Version</th>
      {#each MEASURES as { label, short }, index (label)}
        <th class={['number', { 'wide-only': index >= ON_A_PHONE }]}>{short ?? label}</th>
      {/each}
    {/snippet}
    {#each overview.series as version, look (version.promptVersion)}
      {const filters = $derived({ ...rangeOf(overview, scope), ...filtersOf(version) })}
      <tr>
        <td class="main">
          <strong><Dot {look} /><span class="truncate" dir="auto">{nameOf(version)}</span></strong>
        </td>
        {#each MEASURES as measure, index (measure.label)}
          {const found = $derived(measure.read(version.total))}
          <td class={['number', { 'wide-only': index >= ON_A_PHONE }]}>
            {#if found}
              <a href={links.traces({ ...filters, ...measure.filters })}>
                <span>{measure.format(found.value)}</span>
                {#if found.basis}<small class="muted">{found.basis}</small>{/if}
              </a>
            {:else}
              <span class="muted">Unknown</span>
            {/if}
          </td>
        {/each}
      </tr>
    {/each}
  </Table>
</Card>

<style>
  strong {
    display: flex;
    align-items: center;
    gap: var(--space-2);
  }
  a {
    display: grid;
    text-decoration: none;
  }
  a:hover span {
    text-decoration: underline;
  }
  small {
    font-size: var(--text-xs);
  }
</style>
