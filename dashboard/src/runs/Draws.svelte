<!-- @component The draws of one case in a run. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import PlaygroundLink from '../playground/PlaygroundLink.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import { drawsOfRun, runQueries } from './api.ts';
  import DrawColumn from './DrawColumn.svelte';

  let { runId, dataset, caseId }: { runId: string; dataset: string; caseId: string } = $props();
  let chosen: number | undefined = $state();

  const query = createQuery(() => runQueries.draws(drawsOfRun(runId), caseId));
</script>

<Loaded {query}>
  {#snippet children(draws)}
    <!-- A failure is what the reader came for. -->
    {const firstFailure = $derived(draws.findIndex(({ passed }) => !passed))}
    <DrawColumn {draws} index={chosen ?? Math.max(0, firstFailure)} onchoose={(index) => (chosen = index)}>
      {#snippet action()}<PlaygroundLink source={{ dataset, case: caseId, run: runId }} />{/snippet}
    </DrawColumn>
  {/snippet}
</Loaded>
