<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { formatRate, plural, UNKNOWN } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import IntervalBar from './IntervalBar.svelte';
  import { STATUS_LOOKS } from './looks.ts';
  import { describeTarget } from './targets.ts';

  let { dataset }: { dataset?: string } = $props();

  const runs = createInfiniteQuery(() => queries.runs(dataset));
</script>

<Card flush>
  <List query={runs}>
    {#snippet children(items)}
      <Table label="Runs">
        {#snippet head()}
          <th>Version and dataset</th><th class="number">Pass rate</th><th class="wide-only">
            Likely range, 0 to 100%
          </th>
          <th>Status</th><th class="wide-only">Started</th>
        {/snippet}
        {#each items as run (run.id)}
          <tr>
            <td class="main">
              <a class="row-link truncate" href={links.run(run.id)}>{describeTarget(run.target)}</a>
              <span class="truncate muted">{run.dataset} · {plural(run.cases, 'case')}</span>
            </td>
            <td class="number">
              {#if run.passRate === null}<span class="muted">{UNKNOWN}</span>{:else}<strong>
                  {formatRate(run.passRate)}
                </strong>{/if}
            </td>
            <td class="wide-only range">
              {#if run.passRate !== null && run.passRateInterval}<IntervalBar
                  value={run.passRate}
                  interval={run.passRateInterval}
                />{/if}
            </td>
            <td><Badge {...STATUS_LOOKS[run.status]} /></td>
            <td class="wide-only muted"><Time value={run.createdAt} /></td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}
      <Empty icon={FlaskConical} title="No runs yet">
        Start a new run to see which cases a prompt version passes. It takes a dataset with dev cases, and a prompt.
      </Empty>
    {/snippet}
  </List>
</Card>

<style>
  .range {
    min-width: 14rem;
    pointer-events: none;
  }
</style>
