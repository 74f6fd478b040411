<!-- @component Kappa and the false-pass rate of several parts of the labels, on shared scales. -->
<script lang="ts">
  import { formatCount, UNKNOWN } from '../../lib/format.ts';
  import IntervalBar from '../../runs/IntervalBar.svelte';
  import { describeInterval, type Interval, RATE_SCALE, type Scale } from '../../runs/scales.ts';
  import Table from '../../ui/Table.svelte';
  import type { AgreementTable } from '../api.ts';
  import { kappaScale, labelsIn } from '../figures.ts';

  let { by, rows }: { by: string; rows: (AgreementTable & { label: string; href?: string })[] } = $props();

  const kappas = $derived(kappaScale(rows.map(({ kappaInterval }) => kappaInterval)));
</script>

{#snippet estimate(value: number | null, interval: Interval | null, scale: Scale)}
  {#if value !== null && interval}
    <td class="number figure">
      <strong>{scale.format(value)}</strong><small class="muted">{describeInterval(interval, scale)}</small>
    </td>
    <td class="wide-only bar"><IntervalBar {value} {interval} {scale} /></td>
  {:else}
    <td class="number figure muted">{UNKNOWN}</td><td class="wide-only bar"></td>
  {/if}
{/snippet}

<Table label="By {by.toLowerCase()}">
  {#snippet head()}
    <th>{by}</th><th class="number">Labels</th><th class="number">Agreement</th>
    <th class="wide-only">0 is luck, 1 is perfect</th>
    <th class="number">False passes</th><th class="wide-only">Share of bad outputs</th>
  {/snippet}
  {#each rows as row (row.label)}
    <tr>
      <td class="name">
        {#if row.href}<a href={row.href}>{row.label}</a>{:else}{row.label}{/if}
      </td>
      <td class="number">{formatCount(labelsIn(row))}</td>
      {@render estimate(row.kappa, row.kappaInterval, kappas)}
      {@render estimate(row.falsePassRate, row.falsePassRateInterval, RATE_SCALE)}
    </tr>
  {/each}
</Table>

<style>
  .name {
    white-space: normal;
  }
  small {
    display: block;
    font-size: var(--text-xs);
    white-space: normal;
  }
  @media (width >= 48rem) {
    .name,
    .bar {
      width: 21%;
    }
    .figure {
      width: 15%;
    }
  }
</style>
