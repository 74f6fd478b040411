<!-- @component What came out of a trace or a span, and why it may be missing. -->
<script lang="ts">
  import type { SpanDetail } from '../api/types.ts';
  import Payload from '../content/Payload.svelte';
  import Text from '../content/Text.svelte';
  import Notice from '../ui/Notice.svelte';

  let { recorded }: { recorded: Pick<SpanDetail, 'output' | 'error' | 'cancelled'> } = $props();
</script>

{#if recorded.error !== null}
  <Notice tone="warning"><strong>The call failed.</strong><Text text={recorded.error} lines={4} /></Notice>
{/if}
{#if recorded.cancelled}<Notice tone="neutral">The call was cancelled, so its output may be cut short.</Notice>{/if}
{#if recorded.output !== null || recorded.error === null}<Payload value={recorded.output} answer />{/if}
