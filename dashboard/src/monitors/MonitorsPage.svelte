<script lang="ts">
  import Radar from '@lucide/svelte/icons/radar';
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { checkLabel } from '../cases/expectations.ts';
  import { formatCount } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Empty from '../ui/Empty.svelte';
  import ListPage from '../ui/ListPage.svelte';
  import { type Monitor, monitorQueries } from './api.ts';
  import MonitorDialog from './MonitorDialog.svelte';
  import { lookOf, rateText } from './standing.ts';

  const query = createQuery(monitorQueries.list);

  const checksOf = ({ outputSchema, expect, judges }: Monitor): string =>
    [...(outputSchema ? ['outputSchema'] : []), ...Object.keys(expect), ...judges.map((name) => `judge:${name}`)]
      .map(checkLabel)
      .join(', ');
</script>

<ListPage
  title="Monitors"
  lead="Checks on every answer in production. The figures are of the last seven days, without judges."
  adds="New monitor"
  {query}
  keyOf={(monitor) => monitor.feature}
>
  {#snippet dialog(onclose)}<MonitorDialog {onclose} />{/snippet}
  {#snippet head()}
    <th>Feature</th><th class="number wide-only">Checked</th><th class="number">Failed</th>
    <th class="number wide-only">Rate</th><th>State</th>
  {/snippet}
  {#snippet cells(monitor)}
    {const { checked, failed } = $derived(monitor.pastWeek)}
    <td class="main">
      <a class="row-link truncate" dir="auto" href={links.monitor(monitor.feature)}>{monitor.feature}</a>
      <span class="truncate muted">{checksOf(monitor)}</span>
    </td>
    <td class="number wide-only">{formatCount(checked)}</td>
    <td class="number">{formatCount(failed)}</td>
    <td class="number wide-only">{rateText(checked ? failed / checked : null)}</td>
    <td><Badge {...lookOf(monitor)} /></td>
  {/snippet}
  {#snippet empty()}
    <Empty icon={Radar} title="No monitors yet">
      Give a feature its output schema, and an answer that lacks a field is counted and queued for review, even when no
      user complains.
    </Empty>
  {/snippet}
</ListPage>
