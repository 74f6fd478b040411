<!-- @component What a run or a release check found, in words, or how far it has come. -->
<script lang="ts">
  import { createAction } from '../api/cache.ts';
  import { isActive } from '../api/queries.ts';
  import type { NotCompletedReason, Permission, ReleaseCheck, RunReport } from '../api/types.ts';
  import { session } from '../app/session.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { formatCount, plural } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import Meter from '../ui/Meter.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import type { Look } from '../ui/types.ts';
  import { REASONS } from './looks.ts';
  import { describeTarget } from './targets.ts';

  interface Props {
    run: RunReport | ReleaseCheck;
    look: Look;
    sentence: string;
    cancel: (id: string) => Promise<unknown>;
    cancelNeeds: Permission;
  }

  let { run, look, sentence, cancel, cancelNeeds }: Props = $props();

  const cancellation = createAction(() => cancel(run.id), toasts.error);
  const done = $derived(run.completed + run.notCompleted);
  // A verdict's sentence starts with the word that stands above it.
  const explanation = $derived(sentence.replace(new RegExp(`^${look.label}\\. `), ''));
  const progress = $derived.by(() => {
    if (run.status === 'queued') return 'Waiting for a worker to take it up.';
    if (done > run.plannedDraws) return `Taking more draws to confirm a fall: ${formatCount(done)} so far.`;
    return `${formatCount(done)} of ${plural(run.plannedDraws, 'draw')} done.`;
  });
</script>

<section data-tone={look.tone} aria-label="Result">
  <span class={['glyph', { spinning: run.status === 'running' }]}><look.icon size={24} /></span>
  <div class="words">
    <h2>{look.label}</h2>
    <p>{isActive(run) ? progress : explanation}</p>
    {#if isActive(run)}<Meter share={Math.min(1, done / (run.plannedDraws || 1))} tone="info" />{/if}
  </div>
  {#if isActive(run) && session.can(cancelNeeds)}
    <Button disabled={cancellation.isPending} onclick={() => cancellation.mutate()}>Cancel</Button>
  {/if}
</section>

<Problem message={run.error} />
{#if run.notCompleted}
  <Notice tone="warning">
    <strong>{plural(run.notCompleted, 'draw')} could not be completed.</strong> Such a draw is never counted as a pass.
    {#each Object.entries(run.notCompletedByReason) as [reason, count] (reason)}
      <p>{plural(count, 'draw')}: {REASONS[reason as NotCompletedReason]}</p>
    {/each}
    {#if run.notCompletedExample}<p dir="auto">
        For example{'baseline' in run ? `, on ${describeTarget(run[run.notCompletedExample.side])}` : ''}: {run
          .notCompletedExample.detail}
      </p>{/if}
  </Notice>
{/if}

<style>
  section {
    --meter-width: 100%;
    display: flex;
    align-items: start;
    gap: var(--space-3);
    padding: var(--space-4);
    border: 1px solid color-mix(in srgb, var(--tone) 22%, transparent);
    border-radius: var(--radius-lg);
    background: var(--tone-soft);
  }
  section[data-tone='neutral'] {
    border: var(--border);
    background: var(--color-surface);
  }
  .glyph {
    display: flex;
    color: var(--tone);
  }
  .words {
    flex: 1;
    min-width: 0;
  }
  h2 {
    color: var(--tone);
    line-height: 24px;
  }

  .words p {
    font-size: var(--text-lg);
    font-weight: var(--weight-medium);
    letter-spacing: -0.01em;
    text-wrap: pretty;
  }
  .spinning {
    animation: spin 1.2s linear infinite;
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
</style>
