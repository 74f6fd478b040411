<script lang="ts">
  import CircleX from '@lucide/svelte/icons/circle-x';
  import TrendingDown from '@lucide/svelte/icons/trending-down';
  import TrendingUp from '@lucide/svelte/icons/trending-up';
  import { queries } from '../api/queries.ts';
  import type { DrawResult, Findings } from '../api/types.ts';
  import CaseLine from '../cases/CaseLine.svelte';
  import { formatRate } from '../lib/format.ts';
  import Draws from '../runs/Draws.svelte';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import type { Look } from '../ui/types.ts';

  type MovedCase = Findings['dev']['moved'][number];

  interface Props {
    checkId: string;
    moved: MovedCase[];
    sides: Record<DrawResult['side'], string>;
  }

  let { checkId, moved, sides }: Props = $props();

  const columns = $derived((['baseline', 'candidate'] as const).map((side) => ({ side, title: sides[side] })));

  function lookOf({ broken, baselinePassRate, candidatePassRate }: MovedCase): Look {
    if (broken) return { label: 'Broken', tone: 'danger', icon: CircleX };
    return candidatePassRate < baselinePassRate
      ? { label: 'Fell', tone: 'warning', icon: TrendingDown }
      : { label: 'Rose', tone: 'success', icon: TrendingUp };
  }
</script>

<Card title="Dev cases that moved" note="Worst first. Open one to compare the answers." flush>
  <ul>
    {#each moved as item (item.caseId)}
      <Disclosure param="case" value={item.caseId}>
        {#snippet summary()}
          <CaseLine caseId={item.caseId} preview={item.inputPreview} tags={item.tags} />
          <span class="muted">{formatRate(item.baselinePassRate)} → {formatRate(item.candidatePassRate)}</span>
          <span class="outcome"><Badge {...lookOf(item)} /></span>
        {/snippet}
        <Draws options={queries.releaseDraws(checkId, item.caseId)} {columns} />
      </Disclosure>
    {:else}
      <li class="note">Every dev case scored the same on both versions.</li>
    {/each}
  </ul>
</Card>

<style>
  .outcome {
    min-width: 4.5rem;
  }
  li {
    padding: var(--space-4);
  }
</style>
