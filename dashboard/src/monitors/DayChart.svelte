<!-- @component Failures by day. Each bar leads to its traces. -->
<script lang="ts">
  import { links } from '../app/links.ts';
  import { formatCount, formatRate } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import type { Day } from './days.ts';

  interface Props {
    label: string;
    days: Day[];
    counts: { day: string; failed: number; of: number }[];
    /** Those that list the failures. */
    filters: Params;
  }

  let { label, days, counts, filters }: Props = $props();

  const byDay = $derived(new Map(counts.map((count) => [count.day, count])));
  // Even, so that the line between stands for a whole number.
  const top = $derived(2 * Math.ceil(Math.max(1, ...days.map(({ name }) => byDay.get(name)?.failed ?? 0)) / 2));
  const marks = $derived([days[0], days[days.length >> 1], days.at(-1)]);
</script>

<figure aria-label={label}>
  <div class="scale caption" aria-hidden="true">
    {#each [top, top / 2, 0] as value (value)}<span>{formatCount(value)}</span>{/each}
  </div>
  <div class="plot" style:--gap={days.length > 31 ? '1px' : '0.6%'}>
    {#each days as { name, label: date, from, to } (name)}
      {const { failed, of } = $derived(byDay.get(name) ?? { failed: 0, of: 0 })}
      {const title = $derived(
        of
          ? `${date}: ${formatCount(failed)} of ${formatCount(of)} failed (${formatRate(failed / of)})`
          : `${date}: no results`,
      )}
      {#if failed}
        <a class="day" href={links.traces({ ...filters, from, to })} {title} aria-label={title}>
          <span class="failed" style:height="{(100 * failed) / top}%"></span>
        </a>
      {:else}
        <span class="day" {title}>
          {#if of}<span></span>{/if}
        </span>
      {/if}
    {/each}
  </div>
  <div class="dates caption" aria-hidden="true">
    {#each marks as day, index (index)}<span>{day?.label}</span>{/each}
  </div>
</figure>

<style>
  figure {
    display: grid;
    grid-template: var(--chart-height, 10rem) auto / auto minmax(0, 1fr);
    gap: var(--space-1) var(--space-2);
    font-variant-numeric: tabular-nums;
  }
  .scale,
  .dates {
    display: flex;
    justify-content: space-between;
  }
  .scale {
    flex-direction: column;
    margin-block: -0.5lh;
    text-align: right;
  }
  .dates {
    grid-column: 2;
  }
  .plot {
    display: flex;
    gap: var(--gap);
    border-bottom: 1px solid var(--color-border-strong);
    background: linear-gradient(var(--color-border) 1px, transparent 0) 0 0 / 100% 50%;
  }
  .day {
    display: flex;
    flex: 1;
    align-items: end;
    justify-content: center;
  }
  a:hover {
    background: var(--color-hover);
  }
  .day span {
    width: min(100%, 3rem);
    min-height: 2px;
    background: var(--color-success);
  }
  .day .failed {
    min-height: 5px;
    border-radius: 3px 3px 0 0;
    background: var(--color-danger);
  }
</style>
