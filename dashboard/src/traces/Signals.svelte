<!-- @component What went wrong with a trace, and what its users thought. -->
<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import ThumbsDown from '@lucide/svelte/icons/thumbs-down';
  import ThumbsUp from '@lucide/svelte/icons/thumbs-up';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { TraceSummary } from '../api/types.ts';
  import Badge from '../ui/Badge.svelte';

  let { trace }: { trace: TraceSummary } = $props();

  const times = (label: string, count: number): string => (count > 1 ? `${label} ×${count}` : label);
</script>

{#if trace.error !== null}<Badge label="Error" tone="warning" icon={TriangleAlert} />{/if}
{#if trace.cancelled}<Badge label="Cancelled" icon={Ban} />{/if}
{#if trace.thumbsDown}<Badge label={times('Down', trace.thumbsDown)} tone="danger" icon={ThumbsDown} />{/if}
{#if trace.thumbsUp}<Badge label={times('Up', trace.thumbsUp)} tone="success" icon={ThumbsUp} />{/if}
