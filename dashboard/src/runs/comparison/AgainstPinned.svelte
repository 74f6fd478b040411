<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import Badge from '../../ui/Badge.svelte';
  import Card from '../../ui/Card.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import { drawsOfRun, runQueries } from '../api.ts';
  import IntervalPlot from '../IntervalPlot.svelte';
  import { changeScale } from '../scales.ts';
  import { describeTarget, titlesOf } from '../targets.ts';
  import type { Sides } from '../types.ts';
  import MovedCases from './MovedCases.svelte';
  import { verdictOf } from './verdict.ts';

  let runIds: Sides<string> = $props();

  const query = createQuery(() => runQueries.comparison(runIds));
</script>

<Card title="Against the pinned run">
  {#snippet actions()}{#if query.data}<Badge {...verdictOf(query.data).look} />{/if}{/snippet}
  <Loaded {query}>
    {#snippet children(comparison)}
      {const { totals, baseline } = $derived(comparison)}
      {#if totals}
        <IntervalPlot
          estimates={[
            {
              label: `Change from ${describeTarget(baseline.target)}`,
              value: totals.change,
              interval: totals.changeInterval,
            },
          ]}
          scale={changeScale(totals.changeInterval)}
        />
      {/if}
      <p class="note">{verdictOf(comparison).sentence} <a href={links.comparison(runIds)}>See the comparison</a></p>
    {/snippet}
  </Loaded>
</Card>
{#if query.data}
  {const { baseline, candidate, fell, rose } = $derived(query.data)}
  {#if fell.count + rose.count}
    <MovedCases
      title="Cases that moved since the pinned run"
      param="moved"
      dataset={candidate.dataset}
      moved={[...fell.items, ...rose.items]}
      count={fell.count + rose.count}
      sources={{ baseline: drawsOfRun(baseline.id), candidate: drawsOfRun(candidate.id) }}
      titles={titlesOf({ baseline: baseline.target, candidate: candidate.target })}
    />
  {/if}
{/if}
