<script lang="ts">
  import { formatRate, plural } from '../../lib/format.ts';
  import Card from '../../ui/Card.svelte';
  import Capped from '../Capped.svelte';
  import IntervalPlot from '../IntervalPlot.svelte';
  import { changeScale } from '../scales.ts';
  import type { TagTotals } from '../types.ts';

  let { title, tags }: { title: string; tags: TagTotals[] } = $props();

  const scale = $derived(changeScale(tags.flatMap(({ changeInterval }) => changeInterval)));
  const estimates = $derived(
    tags.map(({ tag, cases, baselinePassRate, candidatePassRate, change, changeInterval }) => ({
      label: tag,
      note: `${plural(cases, 'case')}, ${formatRate(baselinePassRate)} to ${formatRate(candidatePassRate)}`,
      value: change,
      interval: changeInterval,
    })),
  );
</script>

{#if tags.length}
  <Card {title} note="Largest fall first. A band that crosses the line at 0 may be noise.">
    <Capped items={estimates} first={6}>
      {#snippet children(shown)}<IntervalPlot estimates={shown} {scale} />{/snippet}
    </Capped>
  </Card>
{/if}
