<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import { formatCount, formatRate, plural } from '../../lib/format.ts';
  import { isUnfinished, runCommands, runQueries } from '../../runs/api.ts';
  import { setupOf, spendOf } from '../../runs/facts.ts';
  import { numberOf } from '../../runs/form/options.ts';
  import Headline from '../../runs/Headline.svelte';
  import IntervalPlot from '../../runs/IntervalPlot.svelte';
  import { STATUS_LOOKS } from '../../runs/looks.ts';
  import { BAND_LEGEND } from '../../runs/scales.ts';
  import { titleOf } from '../../runs/targets.ts';
  import type { Side } from '../../runs/types.ts';
  import Card from '../../ui/Card.svelte';
  import Facts from '../../ui/Facts.svelte';
  import FormDialog from '../../ui/FormDialog.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Opener from '../../ui/Opener.svelte';
  import Page from '../../ui/Page.svelte';
  import type { Fact } from '../../ui/types.ts';
  import CostCapField from '../../runs/form/CostCapField.svelte';
  import TrustList from '../TrustList.svelte';
  import { pairwiseQueries, type PairwiseReport } from './api.ts';
  import PairResults from './PairResults.svelte';
  import { FEWEST_WINS, sentenceOf } from './sentence.ts';

  let { id }: { id: string } = $props();
  let cap = $state('');

  const query = createQuery(() => pairwiseQueries.report(id));
  const runs = $derived({ baseline: query.data?.baselineRunId, candidate: query.data?.candidateRunId });
  const reportOf = (side: Side) =>
    createQuery(() => ({ ...runQueries.report(runs[side] ?? ''), enabled: !!runs[side] }));
  const [baseline, candidate] = [reportOf('baseline'), reportOf('candidate')];
  const resume = (): Promise<null> => runCommands.resume(id, numberOf(cap), 'pairwise');

  const scoreOf = (report: PairwiseReport): Fact[] => [
    {
      label: 'Candidate wins',
      value: formatCount(report.candidateWins),
      note: candidate.data ? titleOf(candidate.data.target) : 'Open the run',
      noteHref: links.run(report.candidateRunId),
    },
    {
      label: 'Baseline wins',
      value: formatCount(report.baselineWins),
      note: baseline.data ? titleOf(baseline.data.target) : 'Open the run',
      noteHref: links.run(report.baselineRunId),
    },
    { label: 'Ties', value: formatCount(report.ties), note: 'No winner in both orders' },
    {
      label: 'Decided by position alone',
      value: report.pairs ? formatRate(report.decidedByPosition / report.pairs) : null,
      note: !report.decidedByPosition
        ? 'Swapping the answers never swapped the winner'
        : `${plural(report.decidedByPosition, 'tie')}, ${formatCount(report.decidedByFirstPosition)} for the answer shown first`,
    },
  ];
</script>

<Page title="Head to head" parent={{ label: 'Compare runs', href: links.comparison(runs) }}>
  <Loaded {query}>
    {#snippet children(report)}
      {const { candidateWinRate: value, candidateWinRateInterval: interval } = $derived(report)}
      <Headline run={report} collection="pairwise" look={STATUS_LOOKS[report.status]} sentence={sentenceOf(report)}>
        {#snippet next()}
          {#if isUnfinished(report)}
            <Opener label="Resume" icon={Play} needs="edit">
              {#snippet dialog(onclose)}
                <FormDialog title="Resume the comparison" submitLabel="Resume" submit={resume} {onclose}>
                  <p>
                    It keeps the verdicts that it has. A new cap counts what it has spent, and none keeps the old cap.
                  </p>
                  <CostCapField bind:value={cap} />
                </FormDialog>
              {/snippet}
            </Opener>
          {/if}
        {/snippet}
      </Headline>
      <Facts variant="figures" facts={scoreOf(report)} />
      <div class="columns" style:--column-width="26rem">
        <!-- For so few wins, the band would claim more than the headline does. -->
        {#if value !== null && interval && report.candidateWins + report.baselineWins >= FEWEST_WINS}
          <Card title="Win rate" note="Among the cases with a winner. At 50% neither run is better.">
            <IntervalPlot estimates={[{ label: 'Candidate', value, interval }]} />
            <p class="note">{BAND_LEGEND}</p>
          </Card>
        {/if}
        <TrustList judges={report.judges} note="Labels measure its passes and fails, and not its preferences." />
      </div>
      <PairResults {report} />
      <div class="columns" style:--column-width="26rem">
        <Card title="Setup"><Facts facts={setupOf({ ...report, repeats: 2 })} /></Card>
        <Card title="Usage"><Facts facts={spendOf(report)} /></Card>
      </div>
    {/snippet}
  </Loaded>
</Page>
