<!-- @component Every measure over time, split by prompt version. -->
<script lang="ts">
  import Bar from '../charts/Bar.svelte';
  import Dot from '../charts/Dot.svelte';
  import { formatTime, plural } from '../lib/format.ts';
  import { ZONE_NAME } from '../lib/local-time.ts';
  import type { Params } from '../lib/url.ts';
  import type { Overview, Totals } from './api.ts';
  import MeasureChart from './MeasureChart.svelte';
  import { MEASURES, nameOf } from './measures.ts';
  import VersionTable from './VersionTable.svelte';

  const LEADING = 2;

  let { overview, total, scope }: { overview: Overview; total: Totals; scope: Params } = $props();
</script>

<div class="row apart note">
  <ul class="row" aria-label="Legend">
    {#each overview.series as version, look (version.promptVersion)}
      <li>
        <span class="swatch"><Bar {look} /></span><Dot {look} />
        <span class="truncate" dir="auto">{nameOf(version)}</span>
      </li>
    {/each}
    {#if overview.omittedVersions}<li class="muted">
        {plural(overview.omittedVersions, 'quieter version')} not drawn
      </li>{/if}
    {#if overview.changes.length}
      <li class="muted">
        <span class="change"></span>New version
        <span class="visually-hidden">
          {overview.changes.map(({ promptVersion, at }) => `${promptVersion} on ${formatTime(at)}`).join('; ')}
        </span>
      </li>
    {/if}
  </ul>
  <p>By {overview.step}, in {ZONE_NAME}. Each point opens its traces.</p>
</div>
{#each [MEASURES.slice(0, LEADING), MEASURES.slice(LEADING)] as measures, index (index)}
  <div class={['columns', index ? 'minor' : 'major']}>
    {#each measures as measure (measure.label)}<MeasureChart {overview} {total} {measure} {scope} />{/each}
  </div>
{/each}
<VersionTable {overview} {scope} />

<style>
  ul {
    column-gap: var(--space-4);
    min-width: 0;
    color: var(--color-text);
  }
  li {
    --dot-size: 0.5rem;
    position: relative;
    display: flex;
    align-items: center;
    gap: 0.375rem;
    max-width: 16rem;
  }
  .swatch {
    flex: none;
    width: 0.875rem;
    height: 0.875rem;
  }
  .change {
    height: 0.875rem;
    border-left: 1px dashed;
  }
  .major {
    --chart-height: 9.5rem;
  }
  .minor {
    --chart-height: 6.5rem;
    --column-width: max(18rem, 30%);
  }
</style>
