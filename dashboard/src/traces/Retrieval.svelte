<!-- @component One retrieval of a trace: what was asked for, and what came back. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import type { SpanSummary } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import Documents from '../content/Documents.svelte';
  import Loaded from '../ui/Loaded.svelte';

  let { traceId, span }: { traceId: string; span: SpanSummary } = $props();

  const query = createQuery(() => queries.span(traceId, span.spanId));
</script>

{#if span.kind === 'retrieval'}
  <p class="note truncate">
    <a href={links.trace(traceId, span.spanId)}><bdi>{span.name}</bdi></a>
    {#if span.inputPreview}for “<bdi>{span.inputPreview}</bdi>”{/if}
  </p>
{/if}
<Loaded {query}>
  {#snippet children({ documents, retrievedIds })}<Documents {documents} ids={retrievedIds} />{/snippet}
</Loaded>
