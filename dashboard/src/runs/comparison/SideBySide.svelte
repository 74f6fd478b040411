<!-- @component Both sides' draws of one case, with the words that differ marked. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import PlaygroundLink from '../../playground/PlaygroundLink.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import { type DrawSource, runQueries } from '../api.ts';
  import DrawColumn from '../DrawColumn.svelte';
  import type { MovedCase, Side, Sides } from '../types.ts';
  import MarkedWords from './MarkedWords.svelte';
  import { diffWords } from './word-diff.ts';

  const SIDES = ['baseline', 'candidate'] as const;

  interface Props {
    item: MovedCase;
    dataset: string;
    sources: Sides<DrawSource>;
    titles: Sides<string>;
  }

  let { item, dataset, sources, titles }: Props = $props();

  const chosen: Partial<Sides<number>> = $state({});
  const queries = {
    baseline: createQuery(() => runQueries.draws(sources.baseline, item.caseId)),
    candidate: createQuery(() => runQueries.draws(sources.candidate, item.caseId)),
  };

  /** At first, a draw that shows the move: a pass on the better side, and a failure on the worse. */
  function indexOf(side: Side): number {
    const isBetter = item.candidatePassRate > item.baselinePassRate === (side === 'candidate');
    return chosen[side] ?? Math.max(0, queries[side].data?.findIndex(({ passed }) => passed === isBetter) ?? 0);
  }

  const answerOf = (side: Side): string | null => queries[side].data?.[indexOf(side)]?.output ?? null;
  const baseline = $derived(answerOf('baseline'));
  const candidate = $derived(answerOf('candidate'));
  const pieces = $derived(baseline && candidate ? diffWords({ baseline, candidate }) : undefined);
</script>

<div class="row apart">
  <p class="note">
    {#if !baseline || !candidate}Each side shows one of its draws.
    {:else if baseline === candidate}These two answers are the same.
    {:else if pieces}Marked words are in only one of the two answers.
    {:else}These answers are too long or too unlike to mark word by word.{/if}
  </p>
  <PlaygroundLink source={{ dataset, case: item.caseId, run: sources.candidate.id }} />
</div>
<div class="columns">
  {#each SIDES as side (side)}
    {#snippet marked()}<MarkedWords pieces={pieces?.[side] ?? []} />{/snippet}
    <div>
      <Loaded query={queries[side]}>
        {#snippet children(draws)}
          <DrawColumn
            title={titles[side]}
            {draws}
            index={indexOf(side)}
            onchoose={(index) => (chosen[side] = index)}
            answer={pieces && marked}
          />
        {/snippet}
      </Loaded>
    </div>
  {/each}
</div>
