<!-- @component The spans of a trace, beside the selected one or the trace as a whole. -->
<script lang="ts">
  import Unlink from '@lucide/svelte/icons/unlink';
  import type { TraceDetail } from '../api/types.ts';
  import { router } from '../app/router.svelte.ts';
  import Entries from '../content/Entries.svelte';
  import type { JsonObject } from '../lib/json.ts';
  import TraceChecks from '../monitors/TraceChecks.svelte';
  import SpanCard from '../spans/SpanCard.svelte';
  import SpanTree from '../spans/SpanTree.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import Facts from '../ui/Facts.svelte';
  import Exchange from './Exchange.svelte';
  import { detailsOf } from './facts.ts';
  import Feedback from './Feedback.svelte';

  let { trace }: { trace: TraceDetail } = $props();

  const spanId = $derived(router.params.span);
  const span = $derived(trace.spans.find((candidate) => candidate.spanId === spanId));
</script>

{#snippet entries(title: string, object: JsonObject | null)}
  {#if object && Object.keys(object).length}<Card {title}><Entries {object} /></Card>{/if}
{/snippet}

<div class="layout">
  <SpanTree {trace} />
  <div class="selected">
    {#if !spanId}
      <Card title="Conversation"><Exchange {trace} /></Card>
    {:else if span}
      {#key spanId}<SpanCard {trace} {span} />{/key}
    {:else}
      <Card title="Missing span" note={spanId}>
        <Empty icon={Unlink} title="This span has not arrived">
          It may still be running, or belong to a service that sends its spans elsewhere. The totals count the spans
          that are here.
        </Empty>
      </Card>
    {/if}
  </div>
  <div class="stack">
    {#if trace.feature}<TraceChecks traceId={trace.traceId} feature={trace.feature} />{/if}
    <Card title="Feedback">
      {#if trace.feedback.length}
        <Feedback events={trace.feedback} {trace} />
      {:else}
        <p class="note">None yet. Your app can send it with this trace's id.</p>
      {/if}
    </Card>
    <Card title="Details"><Facts facts={detailsOf(trace)} /></Card>
    {@render entries('Variables', trace.variables)}
    {@render entries('Metadata', trace.metadata)}
  </div>
</div>

<style>
  .layout {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: var(--space-4);
  }
  @media (width >= 72rem) {
    .layout {
      grid-template: auto 1fr / minmax(0, 5fr) minmax(0, 7fr);
    }
    .selected {
      position: sticky;
      top: var(--space-4);
      grid-area: 1 / 2 / 3;
    }
  }
</style>
