<!-- @component What a draft was last answered. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import Value from '../content/Value.svelte';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Problem from '../ui/Problem.svelte';
  import Answer from './Answer.svelte';
  import type { Bench, Draft } from './bench.svelte.ts';
  import Outcome from './Outcome.svelte';

  let { bench, draft, reference }: { bench: Bench; draft: Draft; reference?: { title: string; output: string } } =
    $props();

  const { letter, answer, error } = $derived(draft);
  const isRunning = $derived(bench.isRunning(draft));
</script>

<Card title="Answer {letter}">
  {#snippet actions()}
    <div class="row">
      <span class="row" role="status">
        {#if isRunning}
          <Badge label="Running" tone="info" />
        {:else if answer && bench.isOutdated(draft)}
          <Badge label="Edited since" />
        {:else if answer}
          <span class="visually-hidden">Draft {letter} was answered.</span><Outcome {answer} />
        {/if}
      </span>
      <Button
        variant="ghost"
        icon={isRunning ? Square : Play}
        label="{isRunning ? 'Cancel' : 'Run'} draft {letter}"
        onclick={() => (isRunning ? bench.cancel(draft) : bench.run(draft))}
      />
    </div>
  {/snippet}
  <Problem message={error} />
  {#if isRunning}
    <p class="note">Waiting for {draft.form.model}…</p>
  {:else if answer}
    <Answer {answer} {reference} />
    {#if answer.request}
      <details>
        <summary class="note">What was sent</summary>
        <Value value={answer.request} />
      </details>
    {/if}
  {:else if !error}
    <p class="note">Run the draft to see its answer. The cost counts toward the project's budget.</p>
  {/if}
</Card>

<style>
  summary {
    width: fit-content;
    cursor: pointer;
  }
</style>
