<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { commands } from '../api/commands.ts';
  import { isActive, queries } from '../api/queries.ts';
  import type { RunReport } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { formatCount, formatDuration, formatRate, plural } from '../lib/format.ts';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import type { Fact } from '../ui/types.ts';
  import { setupOf, spendOf, targetFact } from './facts.ts';
  import Headline from './Headline.svelte';
  import IntervalPlot from './IntervalPlot.svelte';
  import { STATUS_LOOKS } from './looks.ts';
  import RunCases from './RunCases.svelte';
  import StartButton from './StartButton.svelte';
  import { describeTarget } from './targets.ts';

  let { id }: { id: string } = $props();

  const query = createQuery(() => queries.run(id));
  const title = $derived(query.data ? describeTarget(query.data.target) : 'Run');

  function sentenceOf({
    target,
    passRate,
    passRateByCase,
    flakyCaseIds,
    cases,
    completed,
    plannedDraws,
  }: RunReport): string {
    if (passRate === null) return 'No draw was graded, so there is no pass rate.';
    const alwaysFailed = Object.values(passRateByCase).filter((rate) => rate === 0).length;
    return [
      completed < plannedDraws && `Only ${formatCount(completed)} of ${plural(plannedDraws, 'draw')} could be graded.`,
      completed < plannedDraws
        ? `On those, ${describeTarget(target)} passed ${formatRate(passRate)} of the time.`
        : `${describeTarget(target)} passed ${formatRate(passRate)} of the time on ${plural(cases, 'dev case')}.`,
      alwaysFailed && `${plural(alwaysFailed, 'case')} never passed.`,
      flakyCaseIds.length && `${plural(flakyCaseIds.length, 'case')} passed only sometimes.`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  const figuresOf = (run: RunReport): Fact[] => [
    { label: 'Flaky cases', value: run.completed ? formatCount(run.flakyCaseIds.length) : undefined },
    ...spendOf(run),
    { label: 'Latency p50', value: formatDuration(run.latencyMs.p50) },
    { label: 'Latency p95', value: formatDuration(run.latencyMs.p95) },
  ];
</script>

<Page {title} parent={{ label: 'Runs', href: links.runs() }}>
  {#snippet actions()}
    {#if query.data}
      {const preset = $derived({ dataset: query.data.dataset, ...query.data.target })}
      <StartButton kind="run" variant="secondary" {preset} />
      <StartButton kind="release" variant="secondary" {preset} />
    {/if}
  {/snippet}
  <Loaded {query}>
    {#snippet children(run)}
      <Headline
        {run}
        look={STATUS_LOOKS[run.status]}
        sentence={sentenceOf(run)}
        cancel={commands.cancelRun}
        cancelNeeds="edit"
      />
      <Facts variant="figures" facts={figuresOf(run)} />
      <div class="columns">
        {#if run.passRate !== null && run.passRateInterval}
          <Card title={isActive(run) ? 'Pass rate so far' : 'Pass rate'}>
            <IntervalPlot
              estimates={[{ label: describeTarget(run.target), value: run.passRate, interval: run.passRateInterval }]}
            />
            <p class="note">
              The dot is this run. The band is where the rate on cases like these lies, with 95% confidence.
              {#if run.fewCases}With fewer than 10 cases it is wide and rough.{/if}
            </p>
          </Card>
        {/if}
        <Card title="Setup"><Facts facts={[targetFact('Prompt', run.target), ...setupOf(run)]} /></Card>
      </div>
      <RunCases {run} />
    {/snippet}
  </Loaded>
</Page>
