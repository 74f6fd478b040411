<script lang="ts">
  import { formatCost, formatDuration, formatRate } from '../lib/format.ts';
  import { OUTCOME_LOOKS } from '../runs/looks.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import type { Look } from '../ui/types.ts';
  import type { Breach, Limits, ReleaseCheck } from './api.ts';

  const WORDS: Record<keyof Limits, (bound: number) => string> = {
    minPassRate: (bound) => `A pass rate of at least ${formatRate(bound)}`,
    maxCostPerAnswerUsd: (bound) => `At most ${formatCost(bound)} per answer`,
    maxP95LatencyMs: (bound) => `95 in 100 answers within ${formatDuration(bound)}`,
  };

  let { check }: { check: ReleaseCheck } = $props();

  const limits = $derived(Object.entries(check.limits) as [keyof Limits, number][]);

  function lookOf(breach: Breach | undefined): Look {
    if (!check.findings?.measures || breach?.value === null)
      return { ...OUTCOME_LOOKS.not_completed, label: 'Not measured' };
    return breach ? { ...OUTCOME_LOOKS.failed, label: 'Breached' } : { ...OUTCOME_LOOKS.passed, label: 'Met' };
  }
</script>

{#if limits.length}
  <Card title="Limits" note="What the candidate must meet, whatever the baseline does.">
    {#each limits as [name, bound] (name)}
      {const breach = $derived(check.breaches.find(({ limit }) => limit === name))}
      <div>
        <p class="row apart">{WORDS[name](bound)} <Badge {...lookOf(breach)} /></p>
        {#if breach}<p class="note">{breach.message}</p>{/if}
      </div>
    {/each}
  </Card>
{/if}
