<script lang="ts">
  import type { SpanDetail } from '../api/types.ts';
  import Entries from '../content/Entries.svelte';
  import { formatExactTime } from '../lib/format.ts';
  import { labelFacts } from '../traces/facts.ts';
  import Facts from '../ui/Facts.svelte';
  import Labelled from '../ui/Labelled.svelte';

  let { span }: { span: SpanDetail } = $props();

  const groups = $derived({
    Variables: span.variables,
    Metadata: span.metadata,
    Attributes: span.attributes,
    Resource: span.resource,
  });
</script>

<Facts
  facts={[
    { label: 'Started', value: formatExactTime(span.timestamp) },
    ...labelFacts(span),
    { label: 'Span id', value: span.spanId },
  ]}
/>
{#each Object.entries(groups) as [label, object] (label)}
  {#if object && Object.keys(object).length}<Labelled {label}><Entries {object} lines={4} table /></Labelled>{/if}
{/each}
