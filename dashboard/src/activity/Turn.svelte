<!-- @component One trace of a session: what the user said last, the answer and the feedback. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import type { TraceSummary } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import Conversation from '../content/Conversation.svelte';
  import { readMessages } from '../content/messages.ts';
  import Payload from '../content/Payload.svelte';
  import { formatDuration, formatTotalCost, plural } from '../lib/format.ts';
  import Feedback from '../traces/Feedback.svelte';
  import Outcome from '../traces/Outcome.svelte';
  import Signals from '../traces/Signals.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Time from '../ui/Time.svelte';

  let { summary }: { summary: TraceSummary } = $props();

  const query = createQuery(() => queries.trace(summary.traceId));
  // An input repeats the history, which the turns above already show.
  const latest = $derived.by(() => {
    const messages = readMessages(query.data?.input ?? null);
    return messages?.slice(
      Math.max(
        0,
        messages.findLastIndex(({ role }) => role === 'user'),
      ),
    );
  });
  const figures = $derived([
    formatDuration(summary.latencyMs),
    plural(summary.spanCount, 'span'),
    ...(summary.costUsd === null ? [] : [formatTotalCost(summary)]),
  ]);
</script>

<li>
  <div class="about note">
    <a class="truncate" href={links.trace(summary.traceId)} title="Open the trace">
      <bdi>{summary.feature ?? summary.name}</bdi>
    </a>
    <Time value={summary.timestamp} />
    <span>{figures.join(' · ')}</span>
    <span><Signals of={summary} /></span>
  </div>
  <div class="stack tight">
    <Loaded {query}>
      {#snippet children(trace)}
        <div class="asked">
          {#if latest}<Conversation messages={latest} />{:else if trace.input !== null}<Payload
              value={trace.input}
            />{/if}
        </div>
        <div class="answered stack tight">
          <Outcome recorded={trace} />
          {#if trace.feedback.length}<Feedback events={trace.feedback} {trace} />{/if}
        </div>
      {/snippet}
    </Loaded>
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
