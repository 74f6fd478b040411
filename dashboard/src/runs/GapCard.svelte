<!-- @component Whether a version does better on the cases that it could have been tuned to. -->
<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { formatCount } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import IntervalPlot from './IntervalPlot.svelte';
  import { changeScale } from './scales.ts';
  import type { Gap } from './types.ts';

  const PAIRS = {
    age: { title: 'Old against new cases', seen: 'old', unseen: 'new', remark: ' A case is new for 30 days.' },
    split: { title: 'Dev against held-out cases', seen: 'dev', unseen: 'held-out', remark: '' },
  };

  let { gap, by }: { gap: Gap | null; by: keyof typeof PAIRS } = $props();

  const { title, seen, unseen, remark } = $derived(PAIRS[by]);
</script>

{#if gap}
  {const measure = $derived(gap.of === 'gains' ? 'Gain' : 'Pass rate')}
  <Card {title} note="{formatCount(gap.cases[0])} {seen} and {formatCount(gap.cases[1])} {unseen}.{remark}">
    {#snippet actions()}{#if gap.flagged}<Badge
          label="May be overfitted"
          tone="warning"
          icon={TriangleAlert}
        />{/if}{/snippet}
    <IntervalPlot
      estimates={[{ label: `${measure} on ${seen}, minus on ${unseen}`, value: gap.gap, interval: gap.gapInterval }]}
      scale={changeScale(gap.gapInterval)}
    />
    <p class="note">
      {#if gap.flagged}
        The whole band lies above 0, so it may be tuned to the {seen} cases{gap.of === 'levels'
          ? `, or the ${unseen} ones are harder`
          : ''}.
      {:else}
        No sign of tuning to the {seen} cases. That would put the whole band above 0.
      {/if}
    </p>
  </Card>
{/if}
