<script lang="ts">
  import ArrowUpRight from '@lucide/svelte/icons/arrow-up-right';
  import Radar from '@lucide/svelte/icons/radar';
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import Checks from '../content/Checks.svelte';
  import type { TraceCheck } from '../monitors/api.ts';
  import Exchange from '../traces/Exchange.svelte';
  import Feedback from '../traces/Feedback.svelte';
  import Button from '../ui/Button.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Pane from '../ui/Pane.svelte';
  import Column from './Column.svelte';

  let { traceId, failedChecks }: { traceId: string; failedChecks: TraceCheck[] } = $props();

  const query = createQuery(() => queries.trace(traceId));
  const origin = $derived([query.data?.promptVersion, query.data?.model].filter(Boolean).join(' · '));
</script>

<Column label="Trace">
  {#snippet header()}
    <h2 class="truncate">
      <bdi>{query.data?.feature ?? query.data?.name ?? 'Trace'}</bdi> <span class="note">{origin}</span>
    </h2>
    <Button variant="ghost" icon={ArrowUpRight} href={links.trace(traceId)}>Open trace</Button>
  {/snippet}
  <Loaded {query}>
    {#snippet children(trace)}
      <Pane>
        {#if failedChecks.length}<Notice tone="danger" icon={Radar}><Checks checks={failedChecks} /></Notice>{/if}
        <Feedback events={trace.feedback} {trace} />
        <Exchange {trace} />
      </Pane>
    {/snippet}
  </Loaded>
</Column>

<style>
  .note {
    margin-left: var(--space-1);
    font-weight: normal;
  }
</style>
