<!-- @component What went into a trace or a span, and what came out. -->
<script lang="ts">
  import type { SpanDetail, TraceDetail } from '../api/types.ts';
  import Payload from '../content/Payload.svelte';
  import Text from '../content/Text.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Notice from '../ui/Notice.svelte';

  let { recorded }: { recorded: TraceDetail | SpanDetail } = $props();
</script>

<Labelled label="Input"><Payload value={recorded.input} /></Labelled>
<Labelled label="Output">
  {#if recorded.error !== null}
    <Notice tone="warning"><strong>The call failed.</strong><Text text={recorded.error} lines={4} /></Notice>
  {/if}
  {#if recorded.cancelled}<Notice tone="neutral">The call was cancelled, so its output may be cut short.</Notice>{/if}
  <Payload value={recorded.output} answer />
</Labelled>
{#if recorded.retrievedIds?.length}
  <Labelled label="Retrieved"><Text text={recorded.retrievedIds.join(', ')} code lines={3} /></Labelled>
{/if}
