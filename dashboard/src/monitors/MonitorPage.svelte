<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatCost, formatCount, formatRate, plural } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Facts from '../ui/Facts.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import type { Fact } from '../ui/types.ts';
  import { type Monitor, monitorCommands, monitorQueries } from './api.ts';
  import CheckResults from './CheckResults.svelte';
  import { lastDays } from './days.ts';
  import JudgeResults from './JudgeResults.svelte';
  import MonitorDialog from './MonitorDialog.svelte';
  import Progress from './Progress.svelte';
  import { lookOf } from './standing.ts';

  const PERIODS = [
    { value: '7', label: '7 days' },
    { value: '', label: '30 days' },
    { value: '90', label: '90 days' },
  ];

  let { id: feature }: { id: string } = $props();

  let deleting = $state(false);
  const query = createQuery(() => ({ ...monitorQueries.monitor(feature), enabled: !deleting }));
  const period = $derived(Number(PERIODS.find(({ value }) => value === router.params.days)?.value || 30));
  // Worked out again with each reading, so that a page left open gains the new day.
  const days = $derived(query.dataUpdatedAt ? lastDays(period) : []);
  const from = $derived(days[0]?.from ?? '');
  const to = $derived(days.at(-1)?.to ?? '');
  const report = createQuery(() => ({ ...monitorQueries.report(feature, from, to), enabled: !!from && !deleting }));

  const progress = $derived(JSON.stringify([query.data?.pastWeek, query.data?.judging, query.data?.backlog.reached]));
  $effect(() => {
    if (progress) untrack(() => report.data && !deleting && void report.refetch());
  });

  const spendingOf = ({ sampleRate, dailyCalls, dailyUsd, judging }: Monitor): Fact[] => [
    {
      label: 'Sample',
      value: formatRate(sampleRate),
      note: `${plural(judging.waiting, 'answer')} waiting for a judge`,
    },
    { label: 'Judge calls today', value: formatCount(judging.callsToday), note: `of ${formatCount(dailyCalls)}` },
    { label: 'Spent today', value: formatCost(judging.usdToday), note: `of ${formatCost(dailyUsd)}` },
  ];

  async function remove(): Promise<void> {
    // A reading that the deletion overtook would fail.
    deleting = true;
    for (const reading of [query, report]) if (reading.isFetching) await reading.refetch({ cancelRefetch: false });
    try {
      await monitorCommands.remove(feature);
    } catch (error) {
      deleting = false;
      throw error;
    }
    router.replace(links.monitors());
  }
</script>

<Page title={feature} parent={{ label: 'Monitors', href: links.monitors() }}>
  {#snippet actions()}
    {#if query.data}
      <Opener label="Delete" icon={Trash} needs="edit">
        {#snippet dialog(onclose)}
          <FormDialog title="Delete this monitor?" submitLabel="Delete monitor" destructive submit={remove} {onclose}>
            <p>Its results and verdicts go too, and its failures leave the review queue. Traces and labels stay.</p>
          </FormDialog>
        {/snippet}
      </Opener>
      <Opener label="Edit" icon={Pencil} needs="edit">
        {#snippet dialog(onclose)}<MonitorDialog existing={query.data} {onclose} />{/snippet}
      </Opener>
      <Button variant="primary" icon={Inbox} href={links.review({ feature, reason: 'failed-check' })}>
        Review failures
      </Button>
    {/if}
  {/snippet}

  <Loaded {query}>
    {#snippet children(monitor)}
      <div class="row apart"><Tabs label="Period" param="days" options={PERIODS} /><Badge {...lookOf(monitor)} /></div>
      <Progress {monitor} />
      <Loaded query={report}>
        {#snippet children(found)}
          {#if found.checks.length}<CheckResults report={found} {days} scope={{ feature, from, to }} />{/if}
          {#if monitor.judges.length}<Facts variant="figures" facts={spendingOf(monitor)} />{/if}
          {#each found.judges as judge (`${judge.version} ${judge.name}`)}
            <JudgeResults {judge} {days} scope={{ feature, from, to }} />
          {/each}
        {/snippet}
      </Loaded>
    {/snippet}
  </Loaded>
</Page>
