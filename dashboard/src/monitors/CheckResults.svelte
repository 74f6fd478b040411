<!-- @component What the deterministic checks found, by day and by check. -->
<script lang="ts">
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { checkLabel } from '../cases/expectations.ts';
  import Chart from '../charts/Chart.svelte';
  import { formatCount } from '../lib/format.ts';
  import { ZONE_NAME } from '../lib/local-time.ts';
  import type { Params } from '../lib/url.ts';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Table from '../ui/Table.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import type { MonitorReport } from './api.ts';
  import { type Day, failureChart } from './days.ts';
  import { intervalText, rateText } from './standing.ts';

  let { report, days, scope }: { report: MonitorReport; days: Day[]; scope: Params } = $props();

  const chosen = $derived(report.checks.find(({ name }) => name === router.params.check)?.name);
  const options = $derived([
    { value: '', label: 'Any check' },
    ...report.checks.map(({ name }) => ({ value: name, label: checkLabel(name) })),
  ]);
  const counts = $derived(
    report.days.map(({ day, checked, failed, failedByCheck }) => ({
      day,
      of: checked,
      failed: chosen ? (failedByCheck[chosen] ?? 0) : failed,
    })),
  );
  const counting = (label: string, count: number, checks: string, note?: string) => ({
    label,
    value: formatCount(count),
    href: count ? links.traces({ ...scope, checks }) : undefined,
    note,
  });
</script>

<Facts
  variant="figures"
  facts={[
    counting('Checked', report.checked, 'any'),
    counting('Failed', report.failed, 'failed'),
    { label: 'Failure rate', value: rateText(report.failureRate), note: intervalText(report) },
    counting('Not checked', report.unchecked, 'none', 'No answer, or before the monitor'),
  ]}
/>
<Card title="Failed answers by day" note="In {ZONE_NAME}. Each bar opens its traces.">
  {#snippet actions()}
    {#if report.checks.length > 1}<Tabs label="Check" param="check" {options} />{/if}
  {/snippet}
  <Chart
    label="Failed answers"
    {...failureChart(days, counts, { ...scope, ...(chosen ? { failedCheck: chosen } : { checks: 'failed' }) })}
  />
</Card>
<Card flush>
  <Table label="Checks">
    {#snippet head()}
      <th>Check</th><th class="number">Failed</th><th class="number">Rate</th><th class="number wide-only">
        With 95% confidence
      </th>
    {/snippet}
    {#each report.checks as check (check.name)}
      <tr>
        <td class="main">
          <a class="row-link" href={links.traces({ ...scope, failedCheck: check.name })}>{checkLabel(check.name)}</a>
        </td>
        <td class="number">{formatCount(check.failed)}</td>
        <td class="number">{rateText(check.failureRate)}</td>
        <td class="number wide-only muted">{intervalText(check)}</td>
      </tr>
    {/each}
  </Table>
</Card>
