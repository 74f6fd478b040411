<script lang="ts">
  import type { TraceSummary } from '../api/types.ts';
  import { revealed } from '../content/tokens.ts';
  import { formatCount, formatDuration, formatTotalCost } from '../lib/format.ts';
  import Time from '../ui/Time.svelte';
  import Signals from './Signals.svelte';

  interface Props {
    trace: TraceSummary;
    index: number;
    href: string;
    selected: boolean;
    onopen: () => void;
  }

  let { trace, index, href, selected, onopen }: Props = $props();

  const tokens = $derived([trace.inputTokens, trace.outputTokens]);
</script>

<tr data-index={index} aria-current={selected || undefined}>
  <td class="wide-only muted"><Time value={trace.timestamp} /></td>
  <td class="main">
    <div class="line">
      <a class="row-link truncate" dir="auto" {href} onclick={onopen}>{revealed(trace.inputPreview || trace.name)}</a>
      <Signals of={trace} />
    </div>
    <div class="line muted">
      <span class="truncate" dir="auto">{revealed(trace.outputPreview || trace.error || 'No output')}</span>
      <span class="narrow-only"><Time value={trace.timestamp} /></span>
    </div>
  </td>
  <td class="wide-only">
    <span class={['truncate label', { muted: !trace.feature }]} dir="auto">{trace.feature ?? trace.name}</span>
    <span class="truncate label muted" dir="auto">{trace.promptVersion}</span>
  </td>
  <td class="roomy-only">
    <span class="truncate label" dir="auto">{trace.model}</span>
    {#if tokens.some((count) => count !== null)}
      <span class="truncate label muted">
        {tokens.map((count) => (count === null ? '?' : formatCount(count))).join(' → ')}
      </span>
    {/if}
  </td>
  <td class="wide-only number">{formatCount(trace.spanCount)}</td>
  <td class="wide-only number">{formatDuration(trace.latencyMs)}</td>
  <td class={['wide-only number', { muted: trace.costUsd === null }]}>{formatTotalCost(trace)}</td>
</tr>

<style>
  tr {
    height: var(--row-height);
  }
  tr[aria-current] {
    background: var(--color-accent-soft);
    box-shadow: inset 3px 0 var(--color-accent);
  }
  tr > td:nth-child(n) {
    padding-block: 0;
  }
  .line {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    overflow: clip;
  }
  .line > .truncate {
    flex: 1;
    min-width: 5rem;
  }
  .label {
    width: 8.5rem;
  }
  .narrow-only {
    font-size: var(--text-xs);
  }
  @media (width >= 48rem) {
    .narrow-only {
      display: none;
    }
  }
</style>
