<script lang="ts">
  import { untrack } from 'svelte';
  import { formatCost, formatTotalCost, plural } from '../lib/format.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import CostCapField from './form/CostCapField.svelte';
  import { runCommands } from './api.ts';
  import { numberOf, textOf } from './form/options.ts';
  import type { RunReport } from './types.ts';

  let { run, onclose }: { run: RunReport; onclose: () => void } = $props();
  let typed = $state(textOf(untrack(() => run.options.maxCostUsd)));

  const cap = $derived(numberOf(typed));
  const left = $derived(run.plannedDraws - run.completed);
  const paidDraws = $derived(run.completed - run.cachedDraws);
  const wholeUsd = $derived(run.costUsd && paidDraws > 0 ? run.costUsd * (1 + left / paidDraws) : null);
</script>

<FormDialog title="Resume the run" submitLabel="Resume" submit={() => runCommands.resume(run.id, cap)} {onclose}>
  <p>
    It keeps the draws that are graded, and takes the {plural(left, 'draw')} that it lacks.
    {#if wholeUsd}It has cost {formatTotalCost(run).toLowerCase()}, and at that rate will cost about {formatCost(
        wholeUsd,
      )} in all.{/if}
  </p>
  <CostCapField
    hint="For the whole run, with what it has spent already."
    required={run.options.maxCostUsd !== null}
    bind:value={typed}
  />
  {#if cap !== undefined && cap < (wholeUsd ?? 0)}
    <Notice tone="warning">With this cap it will probably stop early again.</Notice>
  {/if}
  {#if run.target.kind === 'process'}
    <Notice tone="info">Your own process must be running and answering this run.</Notice>
  {/if}
</FormDialog>
