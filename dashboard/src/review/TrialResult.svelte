<!-- @component Says, as the reviewer types, what the expectations make of this trace's own answer. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import { createMutation, createQuery, keepPreviousData } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { checkLabel } from '../cases/expectations.ts';
  import { plural } from '../lib/format.ts';
  import { stringifyJson } from '../lib/json.ts';
  import { createSettled } from '../lib/settled.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import { type Promotion, reviewCommands, reviewQueries } from './api.ts';
  import type { PromotionForm } from './promotion-form.svelte.ts';

  let { traceId, dataset, form, keyed }: { traceId: string; dataset: string; form: PromotionForm; keyed: boolean } =
    $props();

  const settled = createSettled((): Promotion => {
    const filing = { tags: [], weight: 1, split: undefined };
    try {
      return { ...form.read(dataset), ...filing };
    } catch {
      // An input that is half typed does not keep the expectations from being tried.
      return { dataset, expect: form.fields.expect, answer: form.answer, ...filing };
    }
  });
  const query = createQuery(() => ({
    ...reviewQueries.trial(traceId, settled.current),
    enabled: !!settled.current.dataset,
    placeholderData: keepPreviousData,
  }));

  // A mutation, since a query would pay for the judge again at each refresh.
  const judging = createMutation(() => ({
    mutationFn: (promotion: Promotion) => reviewCommands.judge(traceId, promotion),
  }));
  const judged = $derived(!judging.isIdle && stringifyJson(judging.variables) === stringifyJson(settled.current));
  const trial = $derived((judged && judging.data) || query.data);
  const warning = (code: string): string | undefined => trial?.warnings.find((one) => one.code === code)?.message;
  const asked = $derived.by(() => {
    const { rubric, judges = [] } = settled.current.expect;
    const calls = judges.length + (rubric ? 1 : 0);
    return { calls, who: calls > 1 ? 'judges' : judges.length ? 'judge' : 'rubric' };
  });
  const failed = $derived(trial?.checks.filter(({ passed }) => !passed) ?? []);
</script>

{#snippet reasons()}
  <ul>
    {#each failed as { name, detail } (name)}<li>{checkLabel(name)}: <bdi class="muted">{detail}</bdi></li>{/each}
  </ul>
{/snippet}

<div class="result stack tight" role="status" aria-label="Trial">
  {#if query.error}
    <Problem message={query.error.message} />
  {:else if trial?.caught && trial.answer === 'bad'}
    <Notice tone="success" icon={CircleCheck}><strong>Catches this answer.</strong>{@render reasons()}</Notice>
  {:else if trial?.caught}
    <Notice tone="warning"><strong>This good answer fails.</strong>{@render reasons()}</Notice>
  {:else if warning('rubric-not-tried')}
    <Notice tone="info">
      <strong>The {asked.who} {asked.calls > 1 ? 'decide' : 'decides'}.</strong>
      A trial takes {plural(asked.calls, 'model call')}.
      <button
        type="button"
        class="text-button"
        data-key="c"
        disabled={judging.isPending}
        onclick={() => judging.mutate(settled.current)}
      >
        {judging.isPending ? 'Asking…' : `Try the ${asked.who}`}
        {#if keyed}<kbd class="wide-only" aria-hidden="true">C</kbd>{/if}
      </button>
    </Notice>
    <Problem message={judged ? judging.error?.message : undefined} />
  {:else if !trial || !Object.keys(settled.current.expect).length}
    <Notice tone="neutral" icon={CircleDashed}>Expectations are tried on this answer as you type.</Notice>
  {:else if trial.answer === 'good'}
    <Notice tone="success" icon={CircleCheck}>
      <strong>This good answer passes.</strong> The case guards what works today.
    </Notice>
  {:else}
    <Notice tone="warning">
      <strong>This answer still passes.</strong> As it stands, the case would not catch the same mistake again.
    </Notice>
  {/if}
  {#if warning('frozen-retrieval')}<Notice tone="warning">{warning('frozen-retrieval')}</Notice>{/if}
  {#if trial?.duplicates.length}
    <Notice tone="warning">
      <strong>The dataset has this question already:</strong>
      {#each trial.duplicates as id, index (id)}{index ? ', ' : ''}<a href={links.dataset(dataset, { case: id })}>
          <bdi>{id}</bdi>
        </a>{/each}
    </Notice>
  {/if}
</div>

<style>
  .result {
    max-height: 11rem;
    overflow-y: auto;
  }
</style>
