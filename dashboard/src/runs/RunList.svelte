<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import GitCompare from '@lucide/svelte/icons/git-compare';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatRate, plural, UNKNOWN } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import { runQueries } from './api.ts';
  import IntervalBar from './IntervalBar.svelte';
  import { STATUS_LOOKS, TRIGGERS } from './looks.ts';
  import { titleOf } from './targets.ts';
  import type { ListedRun } from './types.ts';

  let { dataset, series }: { dataset?: string; series?: string } = $props();

  const runs = createInfiniteQuery(() => runQueries.list({ dataset, series }));

  const standingOf = ({ name, calibrated, kappa }: ListedRun['judges'][number]): string =>
    `Judge ${name}: ${calibrated ? `agreement ${kappa?.toFixed(2)} of 1` : 'not calibrated'}`;

  const ticked = $derived(router.place.params.tick ?? []);
  // The list has the newest first, and the older of two is the baseline.
  const positionOf = (id: string): number => (runs.data?.findIndex((run) => run.id === id) ?? -1) + 1 || Infinity;
  const [candidate, baseline] = $derived(ticked.toSorted((a, b) => positionOf(a) - positionOf(b)));

  function toggle(id: string): void {
    const tick = ticked.includes(id) ? ticked.filter((other) => other !== id) : [...ticked.slice(-1), id];
    router.replace(router.hrefWith({ tick }));
  }
</script>

<Card flush>
  <List query={runs}>
    {#snippet children(items)}
      <Table label="Runs">
        {#snippet head()}
          <th><span class="visually-hidden">Compare</span></th><th>Target and dataset</th><th class="number">
            Pass rate
          </th><th class="wide-only"> Likely range, 0 to 100% </th>
          <th class="wide-only">Status</th><th class="wide-only">Started</th>
        {/snippet}
        {#each items as run (run.id)}
          <tr>
            <td>
              <label>
                <input
                  type="checkbox"
                  aria-label="Compare {titleOf(run.target)}"
                  checked={ticked.includes(run.id)}
                  onchange={() => toggle(run.id)}
                />
              </label>
            </td>
            <td class="main">
              <a class="row-link truncate" href={links.run(run.id)}>{titleOf(run.target)}</a>
              <span class="truncate muted">
                {[
                  run.pinned && 'Pinned',
                  run.answersFrom && 'Graded again',
                  run.dataset,
                  plural(run.cases, 'case'),
                  ...run.judges.map(standingOf),
                  run.trigger !== 'manual' && TRIGGERS[run.trigger],
                ]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </td>
            <td class="number">
              {#if run.passRate === null}<span class="muted">{UNKNOWN}</span>{:else}<strong>
                  {formatRate(run.passRate)}
                </strong>{/if}
              {#if run.status !== 'complete'}<div class="narrow-only"><Badge {...STATUS_LOOKS[run.status]} /></div>{/if}
            </td>
            <td class="wide-only range">
              {#if run.passRate !== null && run.passRateInterval}<IntervalBar
                  value={run.passRate}
                  interval={run.passRateInterval}
                />{/if}
            </td>
            <td class="wide-only"><Badge {...STATUS_LOOKS[run.status]} /></td>
            <td class="wide-only muted"><Time value={run.createdAt} /></td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}
      <Empty icon={FlaskConical} title={dataset ? `No runs on ${dataset} yet` : 'No runs yet'}>
        Start a new run to see which cases a prompt or your app passes. It takes a dataset with dev cases.
      </Empty>
    {/snippet}
  </List>
</Card>
{#if candidate}
  <div class="row apart bar">
    <span class="note">{baseline ? 'The older run is the baseline.' : 'Tick one more run to compare.'}</span>
    <Button
      variant="primary"
      icon={GitCompare}
      disabled={!baseline}
      onclick={() => router.go(links.comparison({ baseline, candidate }))}
    >
      Compare
    </Button>
  </div>
{/if}

<style>
  @media (width >= 48rem) {
    .narrow-only {
      display: none;
    }
  }
  /* It lies above the row's link, and is larger than its box so that a near miss does not open the run. */
  label {
    position: relative;
    z-index: 1;
    display: flex;
    margin: calc(-1 * var(--space-3));
    margin-right: calc(-1 * var(--space-5));
    padding: var(--space-3);
  }
  input {
    flex: none;
  }
  .bar {
    position: sticky;
    bottom: var(--space-4);
    z-index: 2;
    padding: var(--space-2) var(--space-2) var(--space-2) var(--space-4);
    border: var(--border);
    border-radius: var(--radius-lg);
    background: var(--color-surface);
    box-shadow: var(--shadow-overlay);
  }
  .range {
    min-width: 14rem;
    pointer-events: none;
  }
</style>
