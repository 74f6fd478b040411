<script lang="ts">
  import Shuffle from '@lucide/svelte/icons/shuffle';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { cache } from '../api/cache.ts';
  import CaseLine from '../cases/CaseLine.svelte';
  import { checkLabel } from '../cases/expectations.ts';
  import { plural } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import List from '../ui/List.svelte';
  import type { Look } from '../ui/types.ts';
  import { runQueries } from './api.ts';
  import Draws from './Draws.svelte';
  import { OUTCOME_LOOKS, STATUS_LOOKS } from './looks.ts';
  import type { RunCase, RunReport } from './types.ts';

  let { run }: { run: RunReport } = $props();

  const query = createInfiniteQuery(() => runQueries.cases(run.id));
  const failures = $derived(Object.entries(run.failuresByCheck).toSorted(([, a], [, b]) => b - a));

  // The report is polled, and the cases and their draws follow whenever it has moved.
  const progress = $derived(`${run.status} ${run.completed} ${run.notCompleted}`);
  $effect(() => {
    void progress;
    return () =>
      void cache.invalidateQueries({ predicate: ({ queryKey }) => /^\/runs\/.+\//.test(String(queryKey[1])) });
  });

  function lookOf({ passed, failed, notCompleted }: RunCase): Look {
    if (passed && failed) return { label: 'Flaky', tone: 'warning', icon: Shuffle };
    if (failed) return OUTCOME_LOOKS.failed;
    if (notCompleted) return OUTCOME_LOOKS.not_completed;
    return passed ? OUTCOME_LOOKS.passed : { ...STATUS_LOOKS.queued, label: 'Not run' };
  }
</script>

<Card
  title="Cases"
  note="Lowest pass rate first. A flaky case passes only sometimes. Open one to read its answers."
  flush
>
  {#snippet actions()}
    <div class="row">
      {#each failures as [name, count] (name)}<Badge label="{checkLabel(name)} failed {plural(count, 'time')}" />{/each}
    </div>
  {/snippet}
  <List {query}>
    {#snippet children(cases)}
      <ul>
        {#each cases as item (item.caseId)}
          {const graded = $derived(item.passed + item.failed)}
          <Disclosure param="case" value={item.caseId}>
            {#snippet summary()}
              <CaseLine caseId={item.caseId} preview={item.inputPreview} tags={item.tags} />
              {#if graded}<span class="muted tally">
                  {item.passed} of {graded}
                  {item.notCompleted ? 'graded draws ' : ''}passed
                </span>{/if}
              <span class="outcome"><Badge {...lookOf(item)} /></span>
            {/snippet}
            <Draws runId={run.id} caseId={item.caseId} />
          </Disclosure>
        {/each}
      </ul>
    {/snippet}
    {#snippet empty()}<p class="note">Cases appear here as their draws finish.</p>{/snippet}
  </List>
</Card>

<style>
  .tally {
    font-variant-numeric: tabular-nums;
  }
  .outcome {
    min-width: 4.5rem;
  }
  p {
    padding: var(--space-4);
  }
</style>
