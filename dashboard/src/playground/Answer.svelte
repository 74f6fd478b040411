<!-- @component An answer, its checks, and what it took. -->
<script lang="ts">
  import Checks from '../content/Checks.svelte';
  import Payload from '../content/Payload.svelte';
  import Text from '../content/Text.svelte';
  import { formatCost, formatCount, formatDuration } from '../lib/format.ts';
  import MarkedWords from '../runs/comparison/MarkedWords.svelte';
  import { diffWords } from '../runs/comparison/word-diff.ts';
  import Labelled from '../ui/Labelled.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { ShownAnswer } from './api.ts';

  let { answer, reference }: { answer: ShownAnswer; reference?: { title: string; output: string } } = $props();
  let isPlain = $state(false);

  const { output, model, latencyMs, inputTokens, outputTokens, costUsd, checks, problem } = $derived(answer);
  const pieces = $derived(
    output && reference && output !== reference.output
      ? diffWords({ baseline: reference.output, candidate: output })?.candidate
      : undefined,
  );
  const measures = $derived({
    Latency: formatDuration(latencyMs),
    'Tokens in / out': `${formatCount(inputTokens)} / ${formatCount(outputTokens)}`,
    Cost: formatCost(costUsd),
  });
</script>

{#if latencyMs !== null}
  <dl>
    {#each Object.entries(measures) as [label, value] (label)}
      <div>
        <dt class="caption">{label}</dt>
        <dd>{value === 'Unknown / Unknown' ? 'Unknown' : value}</dd>
      </div>
    {/each}
  </dl>
{/if}
{#if output !== null}
  <div class="stack tight">
    {#if pieces && !isPlain}<MarkedWords {pieces} />{:else}<Payload value={output} answer />{/if}
    <p class="note">
      {#if model}From {model}.{/if}
      {#if output === reference?.output}
        The same as {reference.title}.
      {:else if pieces}
        {#if !isPlain}Marked words are not in {reference?.title}.{/if}
        <button class="text-button" type="button" onclick={() => (isPlain = !isPlain)}>
          {isPlain ? 'Mark changes' : 'Hide marks'}
        </button>
      {/if}
    </p>
  </div>
{/if}
{#if problem}<Notice tone="warning"><Text text={problem} lines={6} /></Notice>{/if}
{#if checks.length}<Labelled label="Checks"><Checks {checks} /></Labelled>{/if}

<style>
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1) var(--space-4);
    font-size: var(--text-sm);
    font-variant-numeric: tabular-nums;
  }
</style>
