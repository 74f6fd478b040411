<script lang="ts">
  import Scale from '@lucide/svelte/icons/scale';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import Badge from '../../ui/Badge.svelte';
  import Card from '../../ui/Card.svelte';
  import Disclosure from '../../ui/Disclosure.svelte';
  import Empty from '../../ui/Empty.svelte';
  import List from '../../ui/List.svelte';
  import { type PairResult, pairwiseQueries, type PairwiseReport } from './api.ts';
  import Pair from './Pair.svelte';

  let { report }: { report: PairwiseReport } = $props();

  const query = createInfiniteQuery(() => pairwiseQueries.results(report));

  function outcomeOf({ winner, baselineFirst, candidateFirst }: PairResult): string {
    if (!winner) return 'No verdict';
    if (winner !== 'tie') return winner === 'candidate' ? 'Candidate won' : 'Baseline won';
    return [baselineFirst, candidateFirst].some((order) => order?.preferred === 'tie') ? 'Tie' : 'Tie, by position';
  }
</script>

<Card title="Cases" flush>
  <List {query}>
    {#snippet children(items)}
      <ul>
        {#each items as pair (pair.caseId)}
          <Disclosure param="case" value={pair.caseId}>
            {#snippet summary()}
              <span class="truncate" dir="auto">{pair.inputPreview || pair.caseId}</span>
              <Badge
                label={outcomeOf(pair)}
                tone={!pair.winner ? 'warning' : pair.winner === 'tie' ? 'neutral' : 'info'}
              />
            {/snippet}
            <Pair {report} {pair} />
          </Disclosure>
        {/each}
      </ul>
    {/snippet}
    {#snippet empty()}<Empty icon={Scale} title="No verdicts yet">Each case appears once it is judged.</Empty>{/snippet}
  </List>
</Card>
