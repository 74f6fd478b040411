<!-- @component What went wrong with a trace or a group of them, and what users thought. -->
<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import ThumbsDown from '@lucide/svelte/icons/thumbs-down';
  import ThumbsUp from '@lucide/svelte/icons/thumbs-up';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { SessionSummary, TraceSummary, UserSummary } from '../api/types.ts';
  import Badge from '../ui/Badge.svelte';

  let { of: subject }: { of: TraceSummary | SessionSummary | UserSummary } = $props();

  const trace = $derived('traceId' in subject ? subject : undefined);
  const errors = $derived('errors' in subject ? subject.errors : Number(subject.error !== null));
  const times = (label: string, count: number): string => (count > 1 ? `${label} ×${count}` : label);
</script>

{#if errors}
  <Badge label={times('Error', errors)} tone="warning" icon={TriangleAlert} />
{:else if trace?.failedSpans}
  <Badge label={times('Failed span', trace.failedSpans)} tone="warning" icon={TriangleAlert} />
{/if}
{#if trace?.cancelled}<Badge label="Cancelled" icon={Ban} />{/if}
{#if subject.thumbsDown}<Badge label={times('Down', subject.thumbsDown)} tone="danger" icon={ThumbsDown} />{/if}
{#if subject.thumbsUp}<Badge label={times('Up', subject.thumbsUp)} tone="success" icon={ThumbsUp} />{/if}
