<script lang="ts">
  import { plural } from '../lib/format.ts';
  import Card from '../ui/Card.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import { isActive } from './api.ts';
  import Capped from './Capped.svelte';
  import IntervalPlot from './IntervalPlot.svelte';
  import { BAND_LEGEND } from './scales.ts';
  import type { RunReport } from './types.ts';

  let { run }: { run: RunReport } = $props();

  const byTag = $derived(
    run.byTag
      .map(({ tag, cases, passRate, passRateInterval }) => ({
        label: tag,
        note: plural(cases, 'case'),
        value: passRate,
        interval: passRateInterval,
      }))
      .sort((a, b) => a.value - b.value),
  );
</script>

{#if run.passRate !== null && run.passRateInterval}
  <Card title={isActive(run) ? 'Pass rate so far' : 'Pass rate'}>
    <IntervalPlot
      estimates={[{ label: 'All cases, by their weights', value: run.passRate, interval: run.passRateInterval }]}
    />
    <p class="note">
      {BAND_LEGEND}
      {#if run.fewCases}With fewer than 10 cases it is wide and rough.{/if}
    </p>
    {#if byTag.length}
      <Labelled label="By tag, lowest first">
        <Capped items={byTag} first={5}>{#snippet children(estimates)}<IntervalPlot {estimates} />{/snippet}</Capped>
      </Labelled>
    {/if}
  </Card>
{/if}
