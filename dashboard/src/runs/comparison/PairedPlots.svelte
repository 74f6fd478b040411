<script lang="ts">
  import IntervalPlot from '../IntervalPlot.svelte';
  import { changeScale, type Scale } from '../scales.ts';
  import type { PairedTotals, Sides } from '../types.ts';

  let { totals, titles, scale }: { totals: PairedTotals; titles: Sides<string>; scale?: Scale } = $props();
</script>

<IntervalPlot
  estimates={[
    { label: titles.baseline, value: totals.baselinePassRate, interval: totals.baselinePassRateInterval },
    { label: titles.candidate, value: totals.candidatePassRate, interval: totals.candidatePassRateInterval },
  ]}
/>
<IntervalPlot
  estimates={[{ label: 'Change', value: totals.change, interval: totals.changeInterval }]}
  scale={scale ?? changeScale(totals.changeInterval)}
/>
