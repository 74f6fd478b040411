<!-- @component The case's rubric. A model's draft stays beside it until the reviewer accepts it. -->
<script lang="ts">
  import Sparkles from '@lucide/svelte/icons/sparkles';
  import { createMutation } from '@tanstack/svelte-query';
  import RubricText from '../cases/RubricText.svelte';
  import Button from '../ui/Button.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import { reviewCommands } from './api.ts';
  import type { PromotionForm } from './promotion-form.svelte.ts';

  let { traceId, form = $bindable(), keyed }: { traceId: string; form: PromotionForm; keyed: boolean } = $props();

  const drafting = createMutation(() => ({
    mutationFn: async (filled: PromotionForm) => {
      const notes = filled.fields.expectations.rubric.trim() || undefined;
      filled.drafted = await reviewCommands.draftRubric(traceId, { answer: filled.answer, notes });
    },
  }));

  function accept(rubric: string): void {
    form.fields.expectations.rubric = rubric;
    form.drafted = null;
  }
</script>

<div class="rubric stack tight">
  <RubricText bind:value={form.fields.expectations.rubric} />
  <button
    type="button"
    class="text-button"
    data-key="r"
    title="One call of the judge model, on your budget. What you have typed here guides it."
    disabled={drafting.isPending}
    onclick={() => drafting.mutate(form)}
  >
    <Sparkles size={12} />
    {drafting.isPending ? 'Drafting…' : 'Draft a rubric'}
    {#if keyed}<kbd class="wide-only" aria-hidden="true">R</kbd>{/if}
  </button>
  <Problem message={drafting.error?.message} />
  <div role="status" aria-label="Drafted rubric" class={{ 'visually-hidden': !form.drafted }}>
    {#if form.drafted}
      {const { rubric, model } = $derived(form.drafted)}
      <Notice tone="info" icon={Sparkles}>
        <div class="stack tight" {@attach (node) => node.scrollIntoView({ block: 'nearest' })}>
          <p dir="auto">{rubric}</p>
          <div class="row">
            <Button data-key="y" shortcut={keyed ? 'Y' : undefined} onclick={() => accept(rubric)}>Accept</Button>
            <Button
              data-key="n"
              shortcut={keyed ? 'N' : undefined}
              variant="ghost"
              onclick={() => (form.drafted = null)}
            >
              Discard
            </Button>
            <span class="caption truncate">By {model}</span>
          </div>
        </div>
      </Notice>
    {/if}
  </div>
</div>

<style>
  .rubric {
    position: relative;
  }
  .text-button {
    position: absolute;
    inset: 0 0 auto auto;
    display: flex;
    align-items: center;
    gap: var(--space-1);
  }
</style>
