<!-- @component How far a run has come, what it has cost, and how long the rest should take. -->
<script lang="ts">
  import { formatTotalCost, plural } from '../lib/format.ts';
  import Meter from '../ui/Meter.svelte';
  import type { DrawTotals } from './types.ts';

  let { run, done }: { run: DrawTotals & { plannedDraws: number }; done: number } = $props();

  // The pace is that seen on this page, since a run's start says nothing of time spent queued or stopped.
  let first: { done: number; atMs: number } | undefined;
  let secondsLeft: number | undefined = $state();
  $effect(() => {
    if (!first || done < first.done) first = { done, atMs: Date.now() };
    const [gained, left] = [done - first.done, run.plannedDraws - done];
    secondsLeft = gained && left > 0 ? (left * (Date.now() - first.atMs)) / gained / 1000 : undefined;
  });

  function describeWait(seconds: number): string {
    if (seconds < 55) return plural(Math.ceil(seconds / 5) * 5, 'second');
    return seconds < 5400 ? plural(Math.round(seconds / 60), 'minute') : plural(Math.round(seconds / 3600), 'hour');
  }
</script>

<Meter share={Math.min(1, done / (run.plannedDraws || 1))} tone="info" />
<p class="note">
  {#if run.costUsd !== null}{formatTotalCost(run)} so far.{/if}
  {#if secondsLeft}About {describeWait(secondsLeft)} left.{/if}
</p>
