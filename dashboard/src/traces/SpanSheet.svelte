<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import Payload from '../content/Payload.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Facts from '../ui/Facts.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Pane from '../ui/Pane.svelte';
  import Exchange from './Exchange.svelte';
  import { detailsOf, figuresOf } from './facts.ts';

  let { traceId, spanId, onclose }: { traceId: string; spanId: string; onclose: () => void } = $props();

  const query = createQuery(() => queries.span(traceId, spanId));
</script>

<Dialog title={query.data?.name ?? 'Span'} variant="sheet" {onclose}>
  <Loaded {query}>
    {#snippet children(span)}
      {const extras = $derived({
        Variables: span.variables,
        Metadata: span.metadata,
        Attributes: span.attributes,
        Events: span.events,
      })}
      <Pane>
        <Facts variant="figures" facts={figuresOf(span)} />
        <Facts facts={detailsOf(span)} />
        <Exchange recorded={span} />
        {#each Object.entries(extras) as [label, value] (label)}
          {#if value && Object.keys(value).length}<Labelled {label}><Payload {value} /></Labelled>{/if}
        {/each}
      </Pane>
    {/snippet}
  </Loaded>
</Dialog>
