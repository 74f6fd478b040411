<!-- @component All that a finished check reveals. -->
<script lang="ts">
  import type { DrawSource } from '../runs/api.ts';
  import ChangeByTag from '../runs/comparison/ChangeByTag.svelte';
  import MeasuresCard from '../runs/comparison/MeasuresCard.svelte';
  import MovedCases from '../runs/comparison/MovedCases.svelte';
  import NotCompared from '../runs/comparison/NotCompared.svelte';
  import GapCard from '../runs/GapCard.svelte';
  import InPrompt from '../runs/InPrompt.svelte';
  import { titlesOf } from '../runs/targets.ts';
  import type { Sides } from '../runs/types.ts';
  import type { Findings, ReleaseCheck } from './api.ts';
  import FailuresByCheck from './FailuresByCheck.svelte';
  import LimitsCard from './LimitsCard.svelte';
  import Splits from './Splits.svelte';

  let { check, findings }: { check: ReleaseCheck; findings: Findings } = $props();

  const { heldOut, dev } = $derived(findings);
  const sources: Sides<DrawSource> = $derived({
    baseline: check.baselineRunId
      ? { collection: 'baselines', id: check.baselineRunId, side: 'candidate' }
      : { collection: 'release-checks', id: check.id, side: 'baseline' },
    candidate: { collection: 'release-checks', id: check.id, side: 'candidate' },
  });
</script>

<InPrompt caseIds={dev.caseIdsInPrompt} />
{#if dev.totals}<MovedCases
    title="Dev cases that moved"
    dataset={check.dataset}
    moved={dev.moved}
    count={dev.movedCount}
    {sources}
    titles={titlesOf(check)}
  />{/if}
<!-- An incomplete check has no rates to show, but may need to say that its held-out split is empty. -->
{#if findings.measures || !heldOut.cases}<Splits {check} {findings} />{/if}
<div class="columns" style:--column-width="26rem">
  <NotCompared cases={dev.notCompared} count={dev.notComparedCount} heldOut={heldOut.notCompared} />
  <LimitsCard {check} />
  <FailuresByCheck {findings} />
  {#if findings.measures}<MeasuresCard {...findings.measures} />{/if}
  <ChangeByTag title="Held-out change by tag" tags={heldOut.byTag} />
  <ChangeByTag title="Dev change by tag" tags={dev.byTag} />
  <GapCard gap={findings.devVersusHeldOut} by="split" />
  <GapCard gap={findings.oldVersusNew} by="age" />
</div>

<style>
  div:empty {
    display: none;
  }
</style>
