<script lang="ts">
  import type { SpanDetail } from '../api/types.ts';
  import Bubble from '../content/Bubble.svelte';
  import Documents from '../content/Documents.svelte';
  import Entries from '../content/Entries.svelte';
  import Payload from '../content/Payload.svelte';
  import Value from '../content/Value.svelte';
  import { formatDuration } from '../lib/format.ts';
  import { asText, isJsonObject, type JsonObject } from '../lib/json.ts';
  import Outcome from '../traces/Outcome.svelte';
  import Few from '../ui/Few.svelte';
  import Labelled from '../ui/Labelled.svelte';

  let { span }: { span: SpanDetail } = $props();

  const retrieved = $derived(span.documents ?? span.retrievedIds);
  const onlyDocuments = $derived(!!retrieved && span.output === null && span.error === null && !span.cancelled);

  function whenOf({ timestamp }: JsonObject): string {
    const afterMs = Date.parse(String(timestamp)) - Date.parse(span.timestamp);
    return afterMs >= 0 ? `after ${formatDuration(afterMs)}` : '';
  }
</script>

<Labelled label={span.kind === 'tool' ? 'Arguments' : 'Input'}><Payload value={span.input} /></Labelled>
{#if retrieved}
  <Labelled label="Retrieved"><Documents documents={span.documents} ids={span.retrievedIds} /></Labelled>
{/if}
{#if !onlyDocuments}
  <Labelled label={span.kind === 'tool' ? 'Result' : 'Output'}><Outcome recorded={span} /></Labelled>
{/if}
{#if span.events.length}
  <Labelled label="Events">
    <Few items={span.events} first={5} noun="event">
      {#snippet children(event)}
        <Bubble>
          <p class="row apart">
            <code><bdi>{asText(event.name || 'Log record')}</bdi></code><span class="caption">{whenOf(event)}</span>
          </p>
          {#if event.body != null}<Value value={event.body} lines={6} />{/if}
          {#if isJsonObject(event.attributes)}<Entries object={event.attributes} lines={4} />{/if}
        </Bubble>
      {/snippet}
    </Few>
  </Labelled>
{/if}
