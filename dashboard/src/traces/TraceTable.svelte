<script lang="ts">
  import type { TraceSummary } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { formatCost, formatDuration, UNKNOWN } from '../lib/format.ts';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import Signals from './Signals.svelte';

  let { traces }: { traces: TraceSummary[] } = $props();
</script>

<Table label="Traces">
  {#snippet head()}
    <th class="wide-only">Time</th><th>Input and output</th><th>Signals</th><th class="wide-only">
      Feature and version
    </th>
    <th class="wide-only number">Latency</th><th class="wide-only number">Cost</th>
  {/snippet}
  {#each traces as trace (trace.traceId)}
    <tr>
      <td class="wide-only muted"><Time value={trace.timestamp} /></td>
      <td class="main">
        <a class="row-link truncate" dir="auto" href={links.trace(trace.traceId)}>{trace.inputPreview || trace.name}</a>
        <span class="truncate muted" dir="auto">{trace.outputPreview || trace.error || 'No output'}</span>
      </td>
      <td><Signals {trace} /></td>
      <td class="wide-only">
        <span class="truncate label" dir="auto">{trace.feature ?? UNKNOWN}</span>
        <span class="truncate label muted" dir="auto">{trace.promptVersion ?? UNKNOWN}</span>
      </td>
      <td class="wide-only number">{formatDuration(trace.latencyMs)}</td>
      <td class={['wide-only number', { muted: trace.costUsd === null }]}>
        {trace.costUsd !== null && trace.unpricedCalls ? 'Over ' : ''}{formatCost(trace.costUsd)}
      </td>
    </tr>
  {/each}
</Table>

<style>
  .label {
    max-width: 11rem;
  }
</style>
