<!-- @component One trace of a session: what the user said last, the answer and the feedback. -->
<script lang="ts">
  import { links } from '../app/links.ts';
  import Conversation from '../content/Conversation.svelte';
  import { readMessages } from '../content/messages.ts';
  import Payload from '../content/Payload.svelte';
  import { formatDuration, formatTotalCost, plural } from '../lib/format.ts';
  import Feedback from '../traces/Feedback.svelte';
  import Outcome from '../traces/Outcome.svelte';
  import Signals from '../traces/Signals.svelte';
  import Time from '../ui/Time.svelte';
  import type { SessionTurn } from './api.ts';

  let { trace }: { trace: SessionTurn } = $props();

  // An input repeats the history, which the turns above already show.
  const latest = $derived.by(() => {
    const messages = readMessages(trace.input);
    return messages?.slice(
      Math.max(
        0,
        messages.findLastIndex(({ role }) => role === 'user'),
      ),
    );
  });
  const figures = $derived([
    formatDuration(trace.latencyMs),
    plural(trace.spanCount, 'span'),
    ...(trace.costUsd === null ? [] : [formatTotalCost(trace)]),
  ]);
</script>

<li>
  <div class="about note">
    <a
      class="truncate"
      href={links.traceAmong(trace.traceId, { sessionId: trace.sessionId ?? undefined })}
      title="Open the trace"
    >
      <bdi>{trace.feature ?? trace.name}</bdi>
    </a>
    <Time value={trace.timestamp} />
    <span>{figures.join(' · ')}</span>
    <span><Signals of={trace} /></span>
  </div>
  <div class="stack tight">
    <div class="asked">
      {#if latest}<Conversation messages={latest} />{:else if trace.input !== null}<Payload value={trace.input} />{/if}
    </div>
    <div class="answered stack tight">
      <Outcome recorded={trace} />
      {#if trace.feedback.length}<Feedback events={trace.feedback} {trace} />{/if}
    </div>
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-2) var(--space-5);
    padding: var(--space-4);
  }
  li:not(:first-child) {
    border-top: var(--border);
  }
  .about {
    display: flex;
    flex-wrap: wrap;
    gap: 0.125rem var(--space-3);
  }
  a {
    max-width: 100%;
    color: var(--color-text);
    font-weight: var(--weight-medium);
  }
  .asked {
    margin-right: 8%;
  }
  .answered {
    margin-left: 8%;
  }
  @media (width >= 48rem) {
    li {
      grid-template-columns: 13rem minmax(0, 1fr);
    }
    .about {
      flex-flow: column;
    }
  }
</style>
