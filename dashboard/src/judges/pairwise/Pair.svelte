<!-- @component The two answers to one case, and the judge's verdict in each order. -->
<script lang="ts">
  import Text from '../../content/Text.svelte';
  import Labelled from '../../ui/Labelled.svelte';
  import type { PairResult, PairwiseReport } from './api.ts';
  import FirstAnswer from './FirstAnswer.svelte';

  let { report, pair }: { report: PairwiseReport; pair: PairResult } = $props();

  const orders = $derived([
    { label: 'With the baseline as A and the candidate as B', order: pair.baselineFirst },
    { label: 'With the candidate as A and the baseline as B', order: pair.candidateFirst },
  ]);
</script>

<div class="columns">
  <Labelled label="Baseline"><FirstAnswer runId={report.baselineRunId} caseId={pair.caseId} /></Labelled>
  <Labelled label="Candidate"><FirstAnswer runId={report.candidateRunId} caseId={pair.caseId} /></Labelled>
</div>
<div class="columns">
  {#each orders as { label, order } (label)}
    <Labelled {label}>
      {#if order}
        <strong>{order.preferred === 'tie' ? 'Neither is better.' : `The ${order.preferred} is better.`}</strong>
        <Text text={order.reasoning} lines={6} />
      {:else}<p class="note">No verdict.</p>{/if}
    </Labelled>
  {/each}
</div>
