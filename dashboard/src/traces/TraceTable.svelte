<!-- @component Only the rows near the window are drawn, so their height is fixed. The URL holds the selected one. -->
<script lang="ts">
  import { onMount, tick } from 'svelte';
  import type { TraceSummary } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { onShortcut } from '../lib/shortcuts.ts';
  import type { Params } from '../lib/url.ts';
  import Table from '../ui/Table.svelte';
  import TraceRow from './TraceRow.svelte';

  const ROW_REM = 3.5;
  const SPARE_ROWS = 50;
  /** Rows are swapped this many at a time, so that most frames of a scroll lay nothing out. */
  const BATCH_ROWS = 10;

  let { traces, filters, onend }: { traces: TraceSummary[]; filters?: Params; onend: () => void } = $props();
  let frame: HTMLElement;
  let topRow = $state(0);
  let rowsInView = $state(0);
  /** Runs ahead of the URL while a key is held, since browsers limit how often it may change. */
  let selectedId = $derived(router.params.selected);

  const rowPx = ROW_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const selected = $derived(traces.findIndex(({ traceId }) => traceId === selectedId));
  const batchRow = $derived(topRow - (topRow % BATCH_ROWS));
  const end = $derived(Math.min(traces.length, batchRow + rowsInView + SPARE_ROWS));
  const start = $derived(Math.max(0, Math.min(batchRow, end) - SPARE_ROWS));

  const topOf = (index: number): number => frame.getBoundingClientRect().top + index * rowPx;
  const rowAt = (index: number): HTMLElement | null => frame.querySelector(`[data-index="${index}"]`);

  function measure(): void {
    topRow = Math.max(0, Math.floor(-topOf(0) / rowPx));
    rowsInView = Math.ceil(innerHeight / rowPx);
  }

  function onscroll(): void {
    measure();
    if (topRow + 2 * rowsInView > traces.length) onend();
  }

  async function focus(index: number): Promise<void> {
    if (!rowAt(index)) topRow = index;
    await tick();
    rowAt(index)?.querySelector('a')?.focus({ preventScroll: true });
    rowAt(index)?.scrollIntoView({ block: 'nearest' });
  }

  function step(by: number): void {
    const index = Math.max(0, Math.min(selected < 0 ? topRow : selected + by, traces.length - 1));
    selectedId = traces[index]?.traceId;
    void focus(index);
  }

  function settle(): void {
    if (selectedId !== router.params.selected) router.replace(router.hrefWith({ selected: selectedId }));
  }

  function open(index: number): void {
    selectedId = traces[index]?.traceId;
    settle();
  }

  onMount(() => {
    // After Back, the shell restores the position.
    const reveal = selected >= 0 && !router.visit.bookmark;
    if (reveal) scrollBy(0, topOf(selected) - innerHeight / 2);
    measure();
    if (reveal) void focus(selected);
  });
</script>

<svelte:window
  {onscroll}
  onresize={measure}
  onkeyup={settle}
  onkeydown={onShortcut([
    { key: 'j', description: 'Next trace', run: () => step(1), repeats: true },
    { key: 'k', description: 'Previous trace', run: () => step(-1), repeats: true },
  ])}
/>

{#snippet gap(rows: number)}
  {#if rows}<tr aria-hidden="true" style:height="{rows * rowPx}px"></tr>{/if}
{/snippet}

<div bind:this={frame} style:--row-height="{rowPx}px">
  <Table label="Traces">
    {#snippet head()}
      <th class="wide-only time">Time</th><th>Input and output</th>
      <th class="wide-only">Feature and version</th><th class="roomy-only">Model and tokens</th>
      <th class="wide-only number">Spans</th><th class="wide-only number figure">Latency</th>
      <th class="wide-only number cost">Cost</th>
    {/snippet}
    {@render gap(start)}
    {#each traces.slice(start, end) as trace, offset (trace.traceId)}
      <TraceRow
        {trace}
        index={start + offset}
        href={links.traceAmong(trace.traceId, filters)}
        selected={trace.traceId === selectedId}
        onopen={() => open(start + offset)}
      />
    {/each}
    {@render gap(traces.length - end)}
  </Table>
</div>

<style>
  div {
    overflow-anchor: none;
  }
  /* Columns would otherwise change their width as rows come and go. */
  .time {
    min-width: 9rem;
  }
  .figure {
    min-width: 5rem;
  }
  .cost {
    min-width: 6.5rem;
  }
  @media (width < 80rem) {
    div :global(.roomy-only) {
      display: none;
    }
  }
</style>
