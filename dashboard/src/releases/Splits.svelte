<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
  import type { DrawResult, Findings } from '../api/types.ts';
  import { formatChance, formatRate, plural } from '../lib/format.ts';
  import IntervalPlot from '../runs/IntervalPlot.svelte';
  import { changeScale } from '../runs/scales.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import type { PairedTotals } from '../runs/types.ts';

  let { findings, sides }: { findings: Findings; sides: Record<DrawResult['side'], string> } = $props();

  const { heldOut, dev } = $derived(findings);
  // Shared, so that the two changes can be compared by eye.
  const scale = $derived(changeScale([heldOut, dev].flatMap(({ totals }) => totals?.changeInterval ?? [])));
</script>

{#snippet plots(totals: PairedTotals)}
  <IntervalPlot
    estimates={[
      { label: sides.baseline, value: totals.baselinePassRate, interval: totals.baselinePassRateInterval },
      { label: sides.candidate, value: totals.candidatePassRate, interval: totals.candidatePassRateInterval },
    ]}
  />
  <IntervalPlot estimates={[{ label: 'Change', value: totals.change, interval: totals.changeInterval }]} {scale} />
{/snippet}

<div class="columns">
  <Card title="Held-out pass rate" note={plural(heldOut.cases, 'case')}>
    {#snippet actions()}<Badge label="Sealed: totals only" icon={Lock} />{/snippet}
    {#if heldOut.totals}
      {const { change, pValue, looks, detectableDrop } = $derived(heldOut.totals)}
      {@render plots(heldOut.totals)}
      <ul class="note stack tight">
        {#if change < 0}
          <li>
            If nothing had changed, the chance of a fall this large would be {formatChance(pValue)}.
            {#if looks > 1}The cases were run {looks} times over to make sure.{/if}
          </li>
        {/if}

        <li>
          {#if detectableDrop === null}
            This set could not reliably show an even drop of any size. Add cases.
          {:else}
            This set catches an even drop of {formatRate(detectableDrop).replace('%', '')} points about 4 times in 5. A smaller
            one may get through.
          {/if}
        </li>
      </ul>
    {:else if !heldOut.cases}
      <p class="note">
        This dataset has no held-out case, so no version can pass. Promote more traces, or add a case to the held-out
        split.
      </p>
    {:else}
      <p class="note">
        These cases count toward the verdict. Totals are shown from 10 cases up, since fewer would give single cases
        away, and only when there are draws to compare.
      </p>
    {/if}
  </Card>
  <Card title="Dev pass rate" note={plural(dev.cases, 'case')}>
    {#if dev.totals}
      {@render plots(dev.totals)}
      <p class="note">
        Gains here cannot make up for a loss on the held-out cases. A dev case blocks a release only if fresh draws
        confirm that it broke.
      </p>
    {:else}
      <p class="note">No dev case was graded on both versions.</p>
    {/if}
  </Card>
</div>
{#if heldOut.totals ?? dev.totals}
  <p class="note">
    Each dot is what was measured. Its band is where the value for cases like these lies, with 95% confidence.
  </p>
{/if}
