<!--
@component
Series over time, as lines or stacked bars. Each point is a link to its traces. The chart is one stop for the Tab key,
and the arrow keys move among its points. `--chart-height` sets the plot's height.
-->
<script lang="ts">
  import Bar from './Bar.svelte';
  import * as chart from './chart.ts';
  import Dot from './Dot.svelte';
  import Markers from './Markers.svelte';

  interface Props {
    label: string;
    /** Bars are of counts. */
    kind: 'lines' | 'bars';
    periods: chart.Period[];
    series: chart.Series[];
    format: (value: number) => string;
    /** The scale reaches at least this far, so that a line of zeros has one. */
    least?: number;
    markers?: chart.Marker[];
  }

  let { label, kind, periods, series, format, least = 1, markers = [] }: Props = $props();
  const id = $props.id();

  const stacked = $derived(kind === 'bars');
  const top = $derived(chart.roundTop(Math.max(least, chart.highestOf(series, periods.length, stacked)), stacked));
  const columns = $derived(periods.map((_, column) => chart.placeColumn(series, column, top, stacked)));
  const points = $derived(columns.flat());
  const ticks = $derived([periods[0], periods[periods.length >> 1], periods.at(-1)]);

  let shownKey: string | undefined = $state();
  let stopKey: string | undefined = $state();
  let plot: HTMLElement | undefined = $state();
  const shown = $derived(points.find(({ key }) => key === shownKey));
  const stop = $derived(points.find(({ key }) => key === stopKey) ?? points.at(-1));

  const percent = (share: number): string => `${100 * share}%`;
  const describe = ({ series, point, column }: chart.Placed): string =>
    `${[periods[column]?.label, series.name].filter(Boolean).join(', ')}: ${point.text}`;

  function move(event: KeyboardEvent, from: chart.Placed): void {
    if (event.key === 'Escape') shownKey = undefined;
    const next = event.altKey || event.metaKey ? undefined : chart.stepFrom(columns, from, event.key);
    if (!next) return;
    event.preventDefault();
    plot?.querySelectorAll('a')[points.indexOf(next)]?.focus();
  }
</script>

<figure aria-label={label} aria-describedby="{id}-help" class={{ marked: markers.length }}>
  <div class="scale caption" aria-hidden="true">
    {#each [top, top / 2, 0] as value (value)}<span>{format(value)}</span>{/each}
  </div>
  <div class="plot" bind:this={plot} style:--columns={periods.length}>
    <Markers {markers} columns={periods.length} />
    {#if !stacked}
      <svg viewBox="0 0 {periods.length} 1" preserveAspectRatio="none" aria-hidden="true">
        {#each series.toReversed() as one, index (index)}
          <path d={chart.pathOf(one, top)} style:stroke={chart.colourOf(one.look)} />
        {/each}
      </svg>
    {/if}
    {#each columns as column, index (index)}
      <div class={['column', { current: shown?.column === index }]}>
        {#each column as placed (placed.key)}
          {const { key, reach } = $derived(placed)}
          <span
            class={[stacked ? 'bar' : 'dot', { shown: placed === shown }]}
            style:bottom={percent(stacked ? placed.base : placed.top)}
            style:height={stacked ? percent(placed.top - placed.base) : undefined}
          >
            {#if stacked}<Bar look={placed.series.look} />{:else}<Dot look={placed.series.look} />{/if}
          </span>
          <a
            href={placed.point.href}
            aria-label={describe(placed)}
            tabindex={placed === stop ? 0 : -1}
            style:bottom={percent(reach[0])}
            style:height={percent(reach[1] - reach[0])}
            onpointerenter={() => (shownKey = key)}
            onpointerleave={() => (shownKey = undefined)}
            onfocus={() => (shownKey = stopKey = key)}
            onblur={() => (shownKey = undefined)}
            onkeydown={(event) => move(event, placed)}
          ></a>
        {/each}
      </div>
    {/each}
    {#if shown}
      {const share = $derived((shown.column + 0.5) / periods.length)}
      <div class={['tip', { leftward: share > 0.5 }]} style:--at={percent(share)} aria-hidden="true">
        <span class="muted">{periods[shown.column]?.label}</span>
        {#if shown.series.name}
          <strong><Dot look={shown.series.look} /><span class="truncate" dir="auto">{shown.series.name}</span></strong>
        {/if}
        {shown.point.text}
      </div>
    {/if}
  </div>
  <div class="ticks caption" aria-hidden="true">
    {#each ticks as period, index (index)}<span>{period?.tick}</span>{/each}
  </div>
  <span id="{id}-help" hidden>The arrow keys move among the points, and Enter opens the traces behind one.</span>
</figure>

<style>
  figure {
    display: grid;
    grid-template: var(--chart-height, 10rem) auto / auto minmax(0, 1fr);
    gap: var(--space-2);
    font-variant-numeric: tabular-nums;
  }
  .marked {
    padding-top: var(--space-3);
  }
  .scale,
  .ticks {
    display: flex;
    justify-content: space-between;
  }
  .scale {
    flex-direction: column;
    margin-block: -0.5lh;
    text-align: right;
  }
  .ticks {
    grid-column: 2;
  }
  .plot {
    --dot-size: clamp(3px, 55cqw / var(--columns), 8px);
    position: relative;
    display: flex;
    border-bottom: 1px solid var(--color-border-strong);
    background: linear-gradient(var(--color-border) 1px, transparent 0) 0 0 / 100% 50%;
    container-type: inline-size;
  }
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    overflow: visible;
    fill: none;
    stroke-linejoin: round;
    stroke-width: 1.5;
  }
  path {
    vector-effect: non-scaling-stroke;
  }
  .column {
    position: relative;
    flex: 1;
  }
  .current {
    background: var(--color-hover);
  }
  .column > * {
    position: absolute;
  }
  a {
    inset-inline: 0;
    border-radius: 2px;
    outline-offset: 0;
  }
  .bar,
  .dot {
    left: 50%;
    pointer-events: none;
  }
  .bar {
    width: min(76%, 3rem);
    min-height: 2px;
    translate: -50%;
  }
  .dot {
    translate: -50% 50%;
  }
  .dot.shown {
    --dot-size: 10px;
  }
  .tip {
    position: absolute;
    top: 0;
    left: calc(var(--at) + var(--space-3));
    z-index: 1;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    padding: var(--space-1) var(--space-2);
    border: 1px solid var(--color-border-strong);
    border-radius: var(--radius-md);
    background: var(--color-surface);
    box-shadow: var(--shadow-control);
    font-size: var(--text-xs);
    pointer-events: none;
  }
  .leftward {
    right: calc(100% - var(--at) + var(--space-3));
    left: auto;
  }
  strong {
    --dot-size: 0.5rem;
    display: flex;
    align-items: center;
    gap: var(--space-1);
  }
</style>
