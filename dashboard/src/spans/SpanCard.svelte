<!-- @component One span. Its figures come with the tree, and its content is loaded now. -->
<script lang="ts">
  import SquarePen from '@lucide/svelte/icons/square-pen';
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import type { TraceDetail, TreeSpan } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import JsonTree from '../content/JsonTree.svelte';
  import { plural } from '../lib/format.ts';
  import { costFact, latencyFact, tokenFacts } from '../traces/facts.ts';
  import Feedback from '../traces/Feedback.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Notice from '../ui/Notice.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import { KINDS } from './kinds.ts';
  import SpanAttributes from './SpanAttributes.svelte';
  import SpanContent from './SpanContent.svelte';

  const VIEWS = [
    { value: '', label: 'Content' },
    { value: 'attributes', label: 'Attributes' },
    { value: 'json', label: 'JSON' },
  ];

  let { trace, span }: { trace: TraceDetail; span: TreeSpan } = $props();

  const query = createQuery(() => queries.span(trace.traceId, span.spanId));
  const feedback = $derived(trace.feedback.filter(({ spanId }) => spanId === span.spanId));
  const usage = $derived(
    span.counted ? [...tokenFacts(span), costFact(span.costUsd, Number(span.costUsd === null), span.model)] : [],
  );
</script>

<div role="region" aria-label="Selected span">
  <Card title={span.name} note={[KINDS[span.kind].label, span.provider, span.model].filter(Boolean).join(' · ')}>
    {#snippet actions()}
      <div class="row">
        <Tabs label="View" param="view" options={VIEWS} />
        {#if span.kind === 'llm' && session.can('edit')}
          <Button
            icon={SquarePen}
            label="Open this call in playground"
            href={links.playground({ trace: trace.traceId, span: span.spanId })}
          />
        {/if}
      </div>
    {/snippet}
    <Facts variant="inline" facts={[latencyFact(span), ...usage]} />
    {#if !span.counted && (span.inputTokens ?? span.outputTokens) !== null}
      <p class="note">
        The tokens that this span reports are left out of the totals, which count each model call once.
      </p>
    {/if}
    {#if feedback.length}<Feedback events={feedback} />{/if}
    <Loaded {query}>
      {#snippet children(detail)}
        {const dropped = $derived(Number(detail.attributes['otel.dropped_attributes_count']))}
        {#if dropped}
          <Notice tone="warning">
            The sender dropped {plural(dropped, 'attribute')} of this span, so content or token counts may be missing. Raise
            <code>OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT</code> in the app.
          </Notice>
        {/if}
        {#if router.params.view === 'json'}
          <JsonTree value={detail} lines={60} />
        {:else if router.params.view === 'attributes'}
          <SpanAttributes span={detail} />
        {:else}
          <SpanContent span={detail} />
        {/if}
      {/snippet}
    </Loaded>
  </Card>
</div>
