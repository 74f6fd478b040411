<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
  import { formatChance, formatRate, formatTime, plural } from '../lib/format.ts';
  import PairedPlots from '../runs/comparison/PairedPlots.svelte';
  import { BAND_LEGEND, changeScale } from '../runs/scales.ts';
  import { titlesOf } from '../runs/targets.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { Findings, ReleaseCheck } from './api.ts';

  let { check, findings }: { check: ReleaseCheck; findings: Findings } = $props();

  const { heldOut, dev } = $derived(findings);
  const { wear } = $derived(check);
  const titles = $derived(titlesOf(check));
  // Shared, so that the two changes can be compared by eye.
  const scale = $derived(changeScale([heldOut, dev].flatMap(({ totals }) => totals?.changeInterval ?? [])));
</script>

<div class="columns">
  <Card title="Held-out pass rate" note={plural(heldOut.cases, 'case')}>
    {#snippet actions()}<Badge label="Sealed: totals only" icon={Lock} />{/snippet}
    {#if heldOut.totals}<PairedPlots totals={heldOut.totals} {titles} {scale} />{/if}
    <ul class="note stack tight">
      {#if heldOut.totals}
        {const { change, pValue, looks, detectableDrop, brokenCases } = $derived(heldOut.totals)}
        {#if change < 0}
          <li>
            If nothing had changed, the chance of a fall this large would be {formatChance(pValue)}.
            {#if looks > 1}The cases were run {looks} times over to make sure.{/if}
          </li>
        {/if}
        {#if brokenCases}<li>{plural(brokenCases, 'held-out case')} broke.</li>{/if}
        <li>
          {#if check.rule === 'threshold'}
            The fixed threshold takes no extra draws, so it cannot tell a small drop from noise.
          {:else if detectableDrop === null}
            This set could not reliably show an even drop of any size. Add cases.
          {:else}
            The smallest even drop that this set catches 4 times in 5 is <strong>
              {formatRate(detectableDrop).replace('%', '')} points
            </strong>.
          {/if}
        </li>
      {:else if !wear.heldOutCases}
        <li>
          This dataset has no held-out case, so no version can pass. Promote more traces, or add a case to the held-out
          split.
        </li>
      {:else}
        <li>
          These cases count toward the verdict. Totals are shown from 10 cases up, since fewer would give single cases
          away, and only when there are draws to compare.
        </li>
      {/if}
      {#if wear.refreshedAt}
        <li>
          These cases have given {plural(wear.looks, 'verdict')} since {formatTime(wear.refreshedAt)}. Each can steer
          the next version towards them.
        </li>
      {/if}
    </ul>
    {#if wear.advice}<Notice tone="warning">{wear.advice}</Notice>{/if}
  </Card>
  <Card title="Dev pass rate" note={plural(dev.cases, 'case')}>
    {#if dev.totals}
      <PairedPlots totals={dev.totals} {titles} {scale} />
      <p class="note">
        Gains here cannot make up for a loss on the held-out cases. A dev case blocks a release only if it broke.
      </p>
    {:else}
      <p class="note">No dev case was graded on both versions.</p>
    {/if}
  </Card>
</div>
{#if heldOut.totals ?? dev.totals}<p class="note">{BAND_LEGEND}</p>{/if}
