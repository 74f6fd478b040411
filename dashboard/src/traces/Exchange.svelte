<!-- @component What went into a trace, what came out, and the retrievals and failures that may explain it. -->
<script lang="ts">
  import type { TraceDetail } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import Payload from '../content/Payload.svelte';
  import Text from '../content/Text.svelte';
  import Few from '../ui/Few.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Notice from '../ui/Notice.svelte';
  import Outcome from './Outcome.svelte';
  import Retrieval from './Retrieval.svelte';

  let { trace }: { trace: TraceDetail } = $props();

  const retrievals = $derived(trace.spans.filter(({ kind, retrievedIds }) => kind === 'retrieval' || retrievedIds));
  const failed = $derived(trace.spans.filter(({ error }) => error !== null && error !== trace.error));
</script>

<Labelled label="Input"><Payload value={trace.input} /></Labelled>
<Labelled label="Output"><Outcome recorded={trace} /></Labelled>
{#if failed.length}
  <Labelled label="Failed spans">
    <Few items={failed} first={3} noun="failure">
      {#snippet children({ spanId, name, error })}
        <Notice tone="warning">
          <a href={links.trace(trace.traceId, spanId)}><strong><bdi>{name}</bdi></strong></a>
          <Text text={error ?? ''} lines={2} />
        </Notice>
      {/snippet}
    </Few>
  </Labelled>
{/if}
{#if retrievals.length}
  <Labelled label="Retrieved">
    <Few items={retrievals} first={3} noun="retrieval">
      {#snippet children(span)}<Retrieval traceId={trace.traceId} {span} />{/snippet}
    </Few>
  </Labelled>
{/if}
