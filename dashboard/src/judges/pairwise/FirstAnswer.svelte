<!-- @component A run's first answer to a case, which is the one that is compared. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import Payload from '../../content/Payload.svelte';
  import { drawsOfRun, runQueries } from '../../runs/api.ts';
  import Loaded from '../../ui/Loaded.svelte';

  let { runId, caseId }: { runId: string; caseId: string } = $props();

  const query = createQuery(() => runQueries.draws(drawsOfRun(runId), caseId));
</script>

<Loaded {query}>
  {#snippet children(draws)}
    <Payload value={draws.find(({ repeat }) => repeat === 0)?.output ?? null} answer lines={8} />
  {/snippet}
</Loaded>
