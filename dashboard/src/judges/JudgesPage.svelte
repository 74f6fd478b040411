<script lang="ts">
  import Scale from '@lucide/svelte/icons/scale';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { formatCount, formatRate, UNKNOWN } from '../lib/format.ts';
  import { KAPPA_LEGEND } from '../runs/scales.ts';
  import Badge from '../ui/Badge.svelte';
  import Empty from '../ui/Empty.svelte';
  import Meter from '../ui/Meter.svelte';
  import ListPage from '../ui/ListPage.svelte';
  import { judgeQueries } from './api.ts';
  import { criterionOf } from './definition.ts';
  import { formatKappa, trustInBrief, trustLook } from './figures.ts';
  import JudgeDialog from './JudgeDialog.svelte';

  const judges = createInfiniteQuery(judgeQueries.list);
</script>

<ListPage
  title="Judges"
  lead="Models that grade one criterion each, and how far each can be trusted."
  adds="New judge"
  query={judges}
  keyOf={({ name }) => name}
>
  {#snippet dialog(onclose)}<JudgeDialog {onclose} />{/snippet}

  {#snippet head()}
    <th>Judge</th><th class="wide-only">Agreement (kappa)</th><th class="number wide-only">Bad outputs missed</th><th
      class="number wide-only"
    >
      Labels
    </th><th class="wide-only">Model</th><th>Status</th>
  {/snippet}
  {#snippet cells(judge)}
    {const { calibrated, kappa, falsePassRate, labels, scripted, revisedLabels } = $derived(judge.trust)}
    <td class="main">
      <a class="row-link truncate" dir="auto" href={links.judge(judge.name)}>{judge.name}</a>
      <span class="truncate muted" dir="auto">{criterionOf(judge)}</span>
      {#if calibrated}<p class="brief muted">{trustInBrief(judge.trust)}</p>{/if}
    </td>
    <td class="wide-only">
      {#if calibrated && kappa !== null}<Meter share={Math.max(0, kappa)} tone="info" />
        {formatKappa(kappa)}{:else}{UNKNOWN}{/if}
    </td>
    <td class="number wide-only">
      {calibrated && falsePassRate !== null ? formatRate(falsePassRate) : UNKNOWN}
    </td>
    <td class="number wide-only">
      {formatCount(labels)}
      {#if scripted}<p class="muted">Scripted ones included</p>{/if}
      {#if revisedLabels}<p class="muted">{formatCount(revisedLabels)} changed after a verdict</p>{/if}
    </td>
    <td class="wide-only">
      <span class="truncate model">{judge.model}</span>
      <p class="muted">Version {judge.version}</p>
    </td>
    <td><Badge {...trustLook(judge.trust)} /></td>
  {/snippet}
  {#snippet empty()}
    <Empty icon={Scale} title="No judges yet">
      Add one for what no plain check can tell, such as whether an answer keeps to its sources. Then label some outputs
      to see how often it is right.
    </Empty>
  {/snippet}
  {#snippet below()}{#if judges.data?.length}<p class="note wide-only">{KAPPA_LEGEND}</p>{/if}{/snippet}
</ListPage>

<style>
  td p {
    font-size: var(--text-xs);
  }
  .brief {
    white-space: normal;
  }
  @media (width >= 48rem) {
    .brief {
      display: none;
    }
  }
  .model {
    max-width: 14rem;
  }
</style>
