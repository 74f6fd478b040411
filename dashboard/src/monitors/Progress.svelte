<!-- @component What holds a monitor up, if anything does. -->
<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import { formatDuration, formatTime, plural } from '../lib/format.ts';
  import Notice from '../ui/Notice.svelte';
  import type { Monitor } from './api.ts';
  import { LATE_SECONDS } from './standing.ts';

  let { monitor }: { monitor: Monitor } = $props();

  const { backlog, judging } = $derived(monitor);
</script>

{#if backlog.lagSeconds > LATE_SECONDS}
  <Notice tone="warning">
    <strong>The checks are {formatDuration(backlog.lagSeconds * 1000)} behind,</strong>
    with {plural(backlog.traces, 'trace')} waiting. If that keeps growing, see that a worker is running.
  </Notice>
{/if}
{#if backlog.reached}
  <Notice tone="info" icon={History}>
    Earlier traces are being checked, the newest first. It has come back to {formatTime(backlog.reached)}.
  </Notice>
{/if}
{#if judging.paused}
  <Notice tone="warning">
    <strong>Judging is paused.</strong>
    {judging.paused.message} It resumes by itself, and the other checks go on.
  </Notice>
{/if}
