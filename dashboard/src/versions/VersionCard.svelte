<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { links } from '../app/links.ts';
  import { formatCount } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import IntervalBar from '../runs/IntervalBar.svelte';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import type { VersionReport } from './api.ts';
  import Figure from './Figure.svelte';
  import { describeBasis, type Row, rowsOf, trendOf } from './measures.ts';

  const TRENDS = {
    higher: { label: 'Higher', tone: 'danger', icon: ArrowUp },
    lower: { label: 'Lower', tone: 'success', icon: ArrowDown },
  } as const;

  let { report, scope }: { report: VersionReport; scope: Params } = $props();

  const { version, previous, checkpoints } = $derived(report);
  const tracesOf = (promptVersion: string, { filters }: Row): string =>
    links.traces({ ...scope, promptVersion, ...filters });
  const note = $derived.by(() => {
    const last = checkpoints.at(-1);
    if (previous === null) return 'There is no earlier version to compare it with.';
    if (!last) return 'The alert on thumbs-down has not tested it yet. That takes 100 counted traces.';
    const when = `at ${formatCount(last.next.total)} counted traces`;
    return last.worse
      ? `It raised an alert ${when}, for more thumbs-down than ${last.previous}.`
      : `The alert on thumbs-down last tested it ${when}, and did not find it worse.`;
  });
</script>

<Card title={previous === null ? version : `${version} against ${previous}`} {note} flush>
  <ul>
    <li class="head caption" aria-hidden="true">
      <span>Measure</span><span class="truncate">{version}</span>
      {#if previous !== null}<span class="truncate">{previous}</span><span>Change</span>{/if}
    </li>
    {#each rowsOf(report) as row (row.label)}
      {const { figure, unit } = $derived(row)}
      {const { value, change, changeInterval } = $derived(figure)}
      {const trend = $derived(trendOf(figure))}
      <li aria-label={row.label}>
        <div>{row.label}<small class="muted">{describeBasis(row)}</small></div>
        <div><Figure {figure} {unit} href={tracesOf(version, row)} /></div>
        {#if previous !== null && value !== null && change !== null}
          <div>
            <span class="visually-hidden">Before:</span>
            <a href={tracesOf(previous, row)}>{unit.format(value - change)}</a>
          </div>
          <div class="change">
            {unit.formatChange(change)}{unit.changeUnit}
            <small class="muted">{changeInterval?.map(unit.formatChange).join(' to ') ?? 'Too few for a range'}</small>
          </div>
          {#if changeInterval}
            {const reach = $derived(1.1 * Math.max(...changeInterval.map(Math.abs)) || 1)}
            <div class="wide-only">
              <IntervalBar
                value={change}
                interval={changeInterval}
                scale={{ min: -reach, max: reach, format: unit.formatChange, unit: unit.changeUnit }}
              />
            </div>
            <div class="trend">
              {#if trend}<Badge {...TRENDS[trend]} />{:else}<span class="muted">No clear change</span>{/if}
            </div>
          {/if}
        {/if}
        {#if row.caveat}<p class="note">{row.caveat}</p>{/if}
      </li>
    {/each}
  </ul>
</Card>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1.4fr) minmax(0, 1.2fr) minmax(0, 0.7fr) minmax(0, 1.3fr) minmax(0, 1fr) 7rem;
    align-items: start;
    gap: var(--space-1) var(--space-4);
    padding: 0.55rem var(--space-4);
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
  }
  li:not(.head) {
    border-top: var(--border);
    font-size: var(--text-sm);
  }
  .head {
    background: var(--color-sunken);
  }
  small {
    display: block;
    font-size: var(--text-xs);
  }
  p {
    grid-column: 1 / -1;
  }

  @media (width < 48rem) {
    li {
      grid-template-columns: minmax(0, 1.3fr) minmax(0, 1.2fr) minmax(0, 0.9fr);
      column-gap: var(--space-2);
    }
    .head > :nth-child(4) {
      display: none;
    }
    .trend {
      grid-area: 2 / 1;
    }
    .change {
      grid-area: 2 / 2 / auto / -1;
    }
  }
</style>
