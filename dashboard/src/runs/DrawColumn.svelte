<!-- @component One of a case's draws in full, and buttons for the others. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Checks from '../content/Checks.svelte';
  import Payload from '../content/Payload.svelte';
  import Text from '../content/Text.svelte';
  import Value from '../content/Value.svelte';
  import { formatCost, formatDuration } from '../lib/format.ts';
  import { isJsonObject } from '../lib/json.ts';
  import Badge from '../ui/Badge.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Notice from '../ui/Notice.svelte';
  import DrawRetrieval from './DrawRetrieval.svelte';
  import DrawTrace from './DrawTrace.svelte';
  import { OUTCOME_LOOKS, REASONS } from './looks.ts';
  import type { DrawResult } from './types.ts';

  interface Props {
    title?: string;
    draws: DrawResult[];
    index: number;
    onchoose: (index: number) => void;
    /** Stands in for the plain answer. */
    answer?: Snippet;
    action?: Snippet;
  }

  let { title, draws, index, onchoose, answer, action }: Props = $props();

  const draw = $derived(draws[index]);

  const remarksOn = (draw: DrawResult): string =>
    [
      draw.model,
      draw.latencyMs !== null && formatDuration(draw.latencyMs),
      draw.timeToFirstTokenMs !== null && `first token after ${formatDuration(draw.timeToFirstTokenMs)}`,
      draw.output !== null && `cost ${formatCost(draw.costUsd).toLowerCase()}`,
      draw.cached && 'answer reused from an earlier run',
      draw.judgeModel && `judged by ${draw.judgeModel}`,
      draw.stage === 'case' && 'an extra draw to confirm the fall, not part of the pass rate',
    ]
      .filter(Boolean)
      .join(' · ');
</script>

<div class="stack" role="group" aria-label={title}>
  {#if title}<h3 class="truncate">{title}</h3>{/if}
  {#if draw}
    {const { messages, ...settings } = $derived(
      isJsonObject(draw.request) && draw.request.messages ? draw.request : { messages: draw.request },
    )}
    <div class="row apart">
      <div class="row draws" role="group" aria-label="Draws">
        <span class="caption">Draw</span>
        {#each draws as { outcome }, position (position)}
          {const { label, ...look } = $derived(OUTCOME_LOOKS[outcome])}
          <button
            aria-pressed={position === index}
            aria-label="Draw {position + 1}: {label}"
            onclick={() => onchoose(position)}
          >
            <Badge label={String(position + 1)} {...look} />
          </button>
        {/each}
      </div>
      {@render action?.()}
    </div>
    <div class="columns">
      <div class="stack">
        {#if draw.output !== null}
          <Labelled label="Answer">
            {#if answer}{@render answer()}{:else}<Payload value={draw.output} answer />{/if}
          </Labelled>
        {/if}
        {#if draw.reason}
          <Notice tone="warning">
            <strong>Not completed.</strong>
            {REASONS[draw.reason]}
            {#if draw.detail}<Text text={draw.detail} lines={4} />{/if}
          </Notice>
        {/if}
        {#if draw.checks.length}<Labelled label="Checks"><Checks checks={draw.checks} /></Labelled>{/if}
        <p class="note">{remarksOn(draw)}</p>
        {#if draw.traceId}<DrawTrace traceId={draw.traceId} />{/if}
      </div>
      <div class="stack">
        <Labelled label="Request">
          <Payload value={messages ?? null} lines={5} />
          {#if Object.keys(settings).some((name) => name !== 'model' || !draw.model)}<div class="muted">
              <Value value={settings} lines={4} />
            </div>{/if}
        </Labelled>
        <DrawRetrieval {draw} />
      </div>
    </div>
  {:else}
    <p class="note">No draw of this case has finished.</p>
  {/if}
</div>

<style>
  button {
    display: flex;
    padding: 2px;
    border: 1px solid transparent;
    border-radius: var(--radius-md);
  }
  button:hover {
    border-color: var(--color-border-strong);
  }
  button[aria-pressed='true'] {
    border-color: var(--color-text);
  }
  .draws {
    gap: 2px;
  }
  .caption {
    margin-right: var(--space-1);
  }
</style>
