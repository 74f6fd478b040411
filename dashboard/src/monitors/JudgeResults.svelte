<!-- @component What one version of a judge said of the sample, and how far it can be trusted. -->
<script lang="ts">
  import Scale from '@lucide/svelte/icons/scale';
  import { links } from '../app/links.ts';
  import { checkLabel } from '../cases/expectations.ts';
  import Chart from '../charts/Chart.svelte';
  import { formatCount } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { JudgeReport } from './api.ts';
  import { type Day, failureChart } from './days.ts';
  import { intervalText, rateText } from './standing.ts';

  let { judge, days, scope }: { judge: JudgeReport; days: Day[]; scope: Params } = $props();

  const filters = $derived({ ...scope, judge: judge.name, judgeVersion: String(judge.version) });
  const counts = $derived(judge.days.map(({ day, passed, failed }) => ({ day, failed, of: passed + failed })));
  const counting = (label: string, count: number, verdict: string) => ({
    label,
    value: formatCount(count),
    href: count ? links.traces({ ...filters, verdict }) : undefined,
  });
</script>

<Card title={checkLabel(`judge:${judge.name}`)} note="Version {judge.version}, on a random sample of the answers">
  {#snippet actions()}
    <Button href={links.judge(judge.name, { version: String(judge.version) })}>Open judge</Button>
  {/snippet}
  <Notice tone={judge.trust.calibrated ? 'neutral' : 'warning'} icon={Scale}>{judge.trust.summary}</Notice>
  <Facts
    variant="inline"
    facts={[
      counting('Passed', judge.passed, 'pass'),
      counting('Failed', judge.failed, 'fail'),
      counting('No verdict', judge.unreadable, 'unreadable'),
      { label: 'Failure rate', value: rateText(judge.failureRate), note: intervalText(judge) },
    ]}
  />
  <div style:--chart-height="6rem">
    <Chart label="Failed verdicts" {...failureChart(days, counts, { ...filters, verdict: 'fail' })} />
  </div>
</Card>
