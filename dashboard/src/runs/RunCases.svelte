<script lang="ts">
  import Shuffle from '@lucide/svelte/icons/shuffle';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { cache } from '../api/cache.ts';
  import { router } from '../app/router.svelte.ts';
  import CaseLine from '../cases/CaseLine.svelte';
  import { checkLabel } from '../cases/expectations.ts';
  import { plural } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import List from '../ui/List.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import type { Look } from '../ui/types.ts';
  import { isActive, runQueries } from './api.ts';
  import Draws from './Draws.svelte';
  import { OUTCOME_LOOKS, STATUS_LOOKS } from './looks.ts';
  import type { RunCase, RunReport } from './types.ts';

  let { run }: { run: RunReport } = $props();

  const query = createInfiniteQuery(() => runQueries.cases(run.id, router.params.outcome));
  const outcomes = $derived([
    { value: '', label: 'All' },
    { value: 'failed', label: 'Failed' },
    { value: 'flaky', label: 'Flaky' },
    ...(run.notCompleted ? [{ value: 'not_completed', label: 'Not completed' }] : []),
    { value: 'passed', label: 'Passed' },
  ]);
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
  {#snippet actions()}<Tabs label="Outcome" param="outcome" options={outcomes} />{/snippet}
  {#if failures.length}
    <div class="row failures">
      {#each failures as [name, count] (name)}<Badge label="{checkLabel(name)} failed {plural(count, 'time')}" />{/each}
    </div>
  {/if}
  <List {query}>
    {#snippet children(cases)}
      {const linked = $derived(router.params.outcome ? undefined : router.params.case)}
      <ul>
        <!-- A link may name a case that is thousands of rows down. -->
        {#if linked && cases.every(({ caseId }) => caseId !== linked)}
          <Disclosure param="case" value={linked}>
            {#snippet summary()}<CaseLine caseId={linked} preview="The linked case" tags={[]} />{/snippet}
            {#key linked}<Draws runId={run.id} dataset={run.dataset} caseId={linked} />{/key}
          </Disclosure>
        {/if}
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
            <Draws runId={run.id} dataset={run.dataset} caseId={item.caseId} />
          </Disclosure>
        {/each}
      </ul>
    {/snippet}
    {#snippet empty()}<p class="note">
        {#if router.params.outcome}No case ended this way. Choose All to see the others.{:else if isActive(run)}Cases
          appear here as their draws finish.{:else}No case was drawn. Check the dataset's dev cases, and start a new
          run.{/if}
      </p>{/snippet}
  </List>
</Card>

<style>
  .failures {
    padding: var(--space-2) var(--space-4);
    border-bottom: var(--border);
  }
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
