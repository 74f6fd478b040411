<!-- @component What starting will take, before anything is spent. -->
<script lang="ts">
  import { links } from '../../app/links.ts';
  import { session } from '../../app/session.svelte.ts';
  import { formatCost, formatCount, plural, UNKNOWN } from '../../lib/format.ts';
  import Facts from '../../ui/Facts.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import type { Fact } from '../../ui/types.ts';
  import MissingVariables from '../MissingVariables.svelte';
  import type { RunEstimate } from '../types.ts';
  import type { LiveEstimate } from './estimate.svelte.ts';

  let { estimate, capUsd }: { estimate: LiveEstimate; capUsd: number | null | undefined } = $props();

  const factsOf = ({ cases, draws, costUsd, worstCostUsd, unpriced, budgetLeftUsd }: RunEstimate): Fact[] => [
    { label: 'Draws', value: formatCount(draws), note: `On ${plural(cases, 'case')}` },
    {
      label: 'Likely cost',
      value: costUsd === null ? UNKNOWN : `${unpriced.length ? 'Over ' : ''}${formatCost(costUsd)}`,
    },
    {
      label: 'Worst case',
      value: worstCostUsd === costUsd ? null : formatCost(worstCostUsd),
      note: 'To confirm a fall',
    },
    { label: 'Budget left today', value: budgetLeftUsd === null ? 'No limit' : formatCost(budgetLeftUsd) },
  ];
</script>

<section
  class={['stack tight', { outdated: !estimate.isCurrent && !estimate.query.error }]}
  aria-label="Estimate"
  aria-live="polite"
>
  <Loaded query={estimate.query}>
    {#snippet children(found)}
      {const { cases, costUsd, unpriced, missingVariables, budgetLeftUsd } = $derived(found)}
      <div class="figures"><Facts variant="inline" facts={factsOf(found)} /></div>
      {#if found.stored}<p class="note">This was asked for before. Its result stands, and nothing will be run.</p>{/if}
      {#if unpriced.length}
        <p class="note">
          No price is known for {unpriced.join(' or ')}, so the estimate leaves that out, and no budget can stop it.
          {#if session.can('admin')}<a href={links.prices()}>Prices</a>{/if}
        </p>
      {/if}
      {#if !cases}<Notice tone="warning">There is no case to run.</Notice>{/if}
      <MissingVariables variables={missingVariables} />
      {#if budgetLeftUsd === 0 && !found.stored}
        <Notice tone="warning">Today's budget is used up. It starts again at midnight UTC.</Notice>
      {:else if (costUsd ?? 0) > Math.min(capUsd ?? Infinity, budgetLeftUsd ?? Infinity)}
        <Notice tone="warning">
          That is more than {(capUsd ?? Infinity) < (budgetLeftUsd ?? Infinity)
            ? 'the cap'
            : "is left of today's budget"}, so it will probably stop early.
        </Notice>
      {/if}
    {/snippet}
  </Loaded>
</section>

<style>
  .figures {
    padding: var(--space-3);
    border: var(--border);
    border-radius: var(--radius-md);
    background: var(--color-sunken);
  }
  .outdated {
    opacity: 0.6;
  }
</style>
