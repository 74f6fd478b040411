<!-- @component One measure over time, under its value for the whole range. -->
<script lang="ts">
  import { links } from '../app/links.ts';
  import Chart from '../charts/Chart.svelte';
  import { formatTotalCost } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import Card from '../ui/Card.svelte';
  import type { Overview, Totals } from './api.ts';
  import { type Measure, rangeOf, seriesOf, TRAFFIC } from './measures.ts';
  import { markersOf, periodsOf } from './ranges.ts';

  let { overview, total, measure, scope }: { overview: Overview; total: Totals; measure: Measure; scope: Params } =
    $props();

  const { label, format, least, advice } = $derived(measure);
  const whole = $derived(measure.read(total));
  const range = $derived(rangeOf(overview, scope));
</script>

<Card>
  <div>
    <h2 class="caption">{label}</h2>
    <p class="row apart">
      {#if whole}
        <a class="whole" href={links.traces({ ...range, ...measure.filters })}>
          <strong>{format(whole.value)}</strong>
          {#if whole.basis}<span class="note">{whole.basis}</span>{/if}
        </a>
      {:else}
        <strong class="muted">Unknown</strong>
      {/if}
      {#if measure === TRAFFIC && total.costUsd !== null}
        <a class="note" href={links.traces({ ...range, minCostUsd: '0' })}>{formatTotalCost(total)} spent</a>
      {/if}
    </p>
  </div>
  {#if whole}
    <Chart
      {label}
      {format}
      {least}
      kind={measure === TRAFFIC ? 'bars' : 'lines'}
      periods={periodsOf(overview)}
      markers={markersOf(overview)}
      series={seriesOf(overview, measure, scope)}
    />
  {:else if advice}
    <p class="note lacking">{advice.text} <a href={advice.href()}>{advice.link}</a></p>
  {/if}
</Card>

<style>
  p {
    align-items: baseline;
  }
  strong {
    margin-right: var(--space-1);
    font-size: var(--text-xl);
    letter-spacing: -0.02em;
  }
  .whole:not(:hover) {
    text-decoration: none;
  }
  .lacking {
    display: grid;
    place-content: center;
    min-height: var(--chart-height);
    text-align: center;
  }
</style>
