<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import DoorOpen from '@lucide/svelte/icons/door-open';
  import Gauge from '@lucide/svelte/icons/gauge';
  import Pencil from '@lucide/svelte/icons/pencil';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import ThumbsDown from '@lucide/svelte/icons/thumbs-down';
  import ThumbsUp from '@lucide/svelte/icons/thumbs-up';
  import type { SessionTurn } from '../activity/api.ts';
  import type { StoredFeedback } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import Entries from '../content/Entries.svelte';
  import Text from '../content/Text.svelte';
  import Value from '../content/Value.svelte';
  import { formatRate } from '../lib/format.ts';
  import { asText } from '../lib/json.ts';
  import Notice from '../ui/Notice.svelte';
  import Time from '../ui/Time.svelte';
  import type { Look } from '../ui/types.ts';

  /** With `trace`, feedback on one span links to it. */
  let { events, trace }: { events: StoredFeedback[]; trace?: Pick<SessionTurn, 'traceId' | 'spans'> } = $props();

  function lookOf({ kind, name, value, changedCharRatio }: StoredFeedback): Look {
    switch (kind) {
      case 'thumb':
        return value === 'up'
          ? { label: 'Thumbs up', tone: 'success', icon: ThumbsUp }
          : { label: 'Thumbs down', tone: 'danger', icon: ThumbsDown };
      case 'edited':
        return {
          label:
            changedCharRatio === null ? 'Edited the answer' : `Edited ${formatRate(changedCharRatio)} of the answer`,
          tone: 'neutral',
          icon: Pencil,
        };
      case 'regenerated':
        return { label: 'Asked for another answer', tone: 'neutral', icon: RefreshCw };
      case 'copied':
        return { label: 'Copied the answer', tone: 'neutral', icon: Copy };
      case 'abandoned':
        return { label: 'Abandoned the answer', tone: 'neutral', icon: DoorOpen };
      case 'score':
        return { label: `${name}: ${asText(value)}`, tone: 'neutral', icon: Gauge };
    }
  }
</script>

<div class="stack tight" role="group" aria-label="Feedback">
  {#each events as event (event)}
    {const { label, tone, icon } = $derived(lookOf(event))}
    <Notice {tone} {icon}>
      <p class="row apart">
        <strong class="truncate" title={label}>{label}</strong>
        <span class="muted">
          {#if event.userId}<bdi>{event.userId}</bdi> ·{/if}
          <Time value={event.timestamp} />
        </span>
      </p>
      <div class="said">
        {#if event.comment}<Text text={event.comment} lines={5} />{/if}
        {#if event.editedOutput !== null}<Value value={event.editedOutput} lines={5} />{/if}
      </div>
      {#if trace && event.spanId}
        {const span = $derived(trace.spans.find(({ spanId }) => spanId === event.spanId))}
        <p class="muted">
          On the span <a href={links.trace(trace.traceId, event.spanId)}><bdi>{span?.name ?? event.spanId}</bdi></a>
        </p>
      {/if}
      {#if event.metadata}<Entries object={event.metadata} lines={2} table />{/if}
    </Notice>
  {/each}
</div>

<style>
  p {
    row-gap: 0;
    overflow-wrap: anywhere;
  }
  .said {
    font-size: var(--text-md);
  }
</style>
