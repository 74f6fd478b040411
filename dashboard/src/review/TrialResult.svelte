<!-- @component Says, as the reviewer types, whether the expectations catch the answer of this trace. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import { createQuery, keepPreviousData } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import type { Expectations } from '../api/types.ts';
  import Checks from '../content/Checks.svelte';
  import { createSettled } from '../lib/settled.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';

  let { traceId, dataset, expect }: { traceId: string; dataset: string; expect: Expectations } = $props();

  const settled = createSettled(() => expect);
  const trial = createQuery(() => ({
    ...queries.trial(traceId, { dataset, expect: settled.current }),
    enabled: !!dataset,
    placeholderData: keepPreviousData,
  }));
</script>

<div class="result" role="status" aria-label="Trial">
  {#if trial.error}
    <Problem message={trial.error.message} />
  {:else if trial.data?.caught}
    <Notice tone="success" icon={CircleCheck}>
      <strong>Catches this answer.</strong>
      <Checks checks={trial.data.checks.filter(({ passed }) => !passed)} />
    </Notice>
  {:else if settled.current.rubric}
    <Notice tone="info">
      <strong>Only the rubric could catch this answer.</strong> It is not tried here, since that takes a model call.
    </Notice>
  {:else if trial.data && Object.keys(settled.current).length}
    <Notice tone="warning">
      <strong>This answer still passes.</strong> As it stands, the case would not catch the same mistake again.
    </Notice>
  {:else}
    <Notice tone="neutral" icon={CircleDashed}>Expectations are tried on this answer as you type.</Notice>
  {/if}
</div>

<style>
  .result {
    max-height: 11rem;
    overflow-y: auto;
  }
</style>
