<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import PairwiseList from '../../judges/pairwise/PairwiseList.svelte';
  import TrustList from '../../judges/TrustList.svelte';
  import { plural } from '../../lib/format.ts';
  import Card from '../../ui/Card.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { drawsOfRun, runQueries } from '../api.ts';
  import Banner from '../Banner.svelte';
  import GapCard from '../GapCard.svelte';
  import { BAND_LEGEND, KAPPA_LEGEND } from '../scales.ts';
  import { titlesOf } from '../targets.ts';
  import type { Sides } from '../types.ts';
  import ChangeByTag from './ChangeByTag.svelte';
  import MeasuresCard from './MeasuresCard.svelte';
  import MovedCases from './MovedCases.svelte';
  import NotCompared from './NotCompared.svelte';
  import PairedPlots from './PairedPlots.svelte';
  import { verdictOf } from './verdict.ts';

  let runIds: Sides<string> = $props();

  const query = createQuery(() => runQueries.comparison(runIds));
  const candidateRun = createQuery(() => runQueries.report(runIds.candidate));
  const sources = $derived({ baseline: drawsOfRun(runIds.baseline), candidate: drawsOfRun(runIds.candidate) });
</script>

<Loaded {query}>
  {#snippet children(comparison)}
    {const { baseline, candidate, totals, fell, rose, notCompared } = $derived(comparison)}
    {const titles = $derived(titlesOf({ baseline: baseline.target, candidate: candidate.target }))}
    {const { dataset } = $derived(candidate)}
    <Banner {...verdictOf(comparison)} />
    {#each Object.entries({ baseline, candidate }) as [side, { id, status }] (side)}
      {#if status !== 'complete'}
        <Notice tone="warning">
          The status of <a href={links.run(id)}>the {side} run</a> is {status}, so only the draws that it has are
          compared.
        </Notice>
      {/if}
    {/each}
    {#if fell.count}<MovedCases
        title="Cases that fell"
        {dataset}
        moved={fell.items}
        count={fell.count}
        {sources}
        {titles}
      />{/if}
    {#if rose.count}<MovedCases
        title="Cases that rose"
        {dataset}
        moved={rose.items}
        count={rose.count}
        {sources}
        {titles}
      />{/if}
    <div class="columns" style:--column-width="26rem">
      {#if totals}
        <Card title="Pass rate" note="On the {plural(comparison.cases, 'case')} that both runs graded alike.">
          <PairedPlots {totals} {titles} />
          <p class="note">{BAND_LEGEND}</p>
        </Card>
      {/if}
      <MeasuresCard {baseline} {candidate} />
      <ChangeByTag title="Change by tag" tags={comparison.byTag} />
      <GapCard gap={comparison.oldVersusNew} by="age" />
      <TrustList judges={candidateRun.data?.judges ?? []} note="Those that graded the candidate. {KAPPA_LEGEND}" />
      <NotCompared cases={notCompared.items} count={notCompared.count} />
    </div>
    <PairwiseList runs={{ baseline: baseline.id, candidate: candidate.id }} />
  {/snippet}
</Loaded>
