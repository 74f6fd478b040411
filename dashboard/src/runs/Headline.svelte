<!-- @component What a run of any kind found, in words, or how far it has come. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { createAction } from '../api/cache.ts';
  import { session } from '../app/session.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { formatCount, plural } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import Problem from '../ui/Problem.svelte';
  import type { Look } from '../ui/types.ts';
  import { type DrawSource, isActive, runCommands } from './api.ts';
  import Banner from './Banner.svelte';
  import MissingVariables from './MissingVariables.svelte';
  import NotCompleted from './NotCompleted.svelte';
  import Progress from './Progress.svelte';
  import type { DrawTotals, RunHead } from './types.ts';

  interface Props {
    run: RunHead & DrawTotals & { plannedDraws: number };
    collection: DrawSource['collection'];
    look: Look;
    sentence: string;
    /** What can be done once it has ended. */
    next?: Snippet;
  }

  let { run, collection, look, sentence, next }: Props = $props();

  const cancellation = createAction(() => runCommands.cancel(collection, run.id), toasts.error);
  const done = $derived(run.completed + run.notCompleted);
  // A verdict's sentence starts with the word that stands above it.
  const explanation = $derived(sentence.replace(new RegExp(`^${look.label}\\. `), ''));
  const progress = $derived.by(() => {
    if (run.status === 'queued') return 'Waiting for a worker to take it up.';
    if (done > run.plannedDraws) return `Taking more draws to confirm a fall: ${formatCount(done)} so far.`;
    return `${formatCount(done)} of ${plural(run.plannedDraws, 'draw')} done.`;
  });
</script>

<Banner {look} sentence={isActive(run) ? progress : explanation} busy={run.status === 'running'}>
  {#if run.status === 'running'}<Progress {run} {done} />{/if}
  {#snippet actions()}
    {#if !isActive(run)}
      {@render next?.()}
    {:else if session.can(collection === 'runs' || collection === 'pairwise' ? 'edit' : 'release')}
      <Button disabled={cancellation.isPending} onclick={() => cancellation.mutate()}>Cancel</Button>
    {/if}
  {/snippet}
</Banner>

<Problem message={run.error && !sentence.includes(run.error) ? run.error : null} />
<MissingVariables variables={run.missingVariables} />
<NotCompleted totals={run} namesSide={collection === 'release-checks'} />
