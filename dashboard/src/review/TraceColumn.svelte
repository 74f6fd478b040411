<script lang="ts">
  import ArrowUpRight from '@lucide/svelte/icons/arrow-up-right';
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import Checks from '../content/Checks.svelte';
  import Exchange from '../traces/Exchange.svelte';
  import Feedback from '../traces/Feedback.svelte';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Pane from '../ui/Pane.svelte';
  import type { Entry } from './api.ts';
  import Column from './Column.svelte';
  import GroupPreview from './GroupPreview.svelte';
  import KeyHints from './KeyHints.svelte';
  import type { ReviewQueue } from './queue.svelte.ts';

  let { queue, entry }: { queue: ReviewQueue; entry: Entry } = $props();

  const { traceId } = $derived(entry);
  const failedChecks = $derived('failedChecks' in entry ? entry.failedChecks : []);
  const query = createQuery(() => queries.trace(traceId));
  const origin = $derived([query.data?.promptVersion, query.data?.model].filter(Boolean).join(' · '));
</script>

<Column label="Trace">
  {#snippet header()}
    <h2 class="truncate">
      <bdi>{query.data?.feature ?? query.data?.name ?? 'Trace'}</bdi> <span class="note">{origin}</span>
    </h2>
    <div class="links">
      {#if session.can('edit')}<Button variant="ghost" href={links.playground({ trace: traceId })}>
          Open in playground
        </Button>{/if}
      <Button variant="ghost" icon={ArrowUpRight} label="Open trace" href={links.trace(traceId)} />
    </div>
  {/snippet}
  <Loaded {query}>
    {#snippet children(trace)}
      <Pane>
        {#if failedChecks.length}<Notice tone="danger" icon={null}><Checks checks={failedChecks} /></Notice>{/if}
        {#if trace.feedback.length}<Feedback
            events={trace.feedback.toSorted((a, b) => Number(a.kind === 'edited') - Number(b.kind === 'edited'))}
            {trace}
          />{/if}
        <Exchange {trace} />
        {#if 'groupId' in entry && queue.groupSize > 1 && !router.params.group}
          <GroupPreview {queue} {traceId} groupId={entry.groupId} />
        {/if}
      </Pane>
      <KeyHints />
    {/snippet}
  </Loaded>
</Column>

<style>
  .links {
    display: flex;
  }
  .note {
    margin-left: var(--space-1);
    font-weight: normal;
  }
</style>
