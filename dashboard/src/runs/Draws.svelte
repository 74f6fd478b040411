<!-- @component The draws of one case in a run. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import Loaded from '../ui/Loaded.svelte';
  import { drawsOfRun, runQueries } from './api.ts';
  import DrawColumn from './DrawColumn.svelte';

  let { runId, caseId }: { runId: string; caseId: string } = $props();
  let chosen: number | undefined = $state();

  const query = createQuery(() => runQueries.draws(drawsOfRun(runId), caseId));
</script>

<Loaded {query}>
  {#snippet children(draws)}
    <!-- A failure is what the reader came for. -->
    {const firstFailure = $derived(draws.findIndex(({ passed }) => !passed))}
    <DrawColumn {draws} index={chosen ?? Math.max(0, firstFailure)} onchoose={(index) => (chosen = index)} />
  {/snippet}
</Loaded>
