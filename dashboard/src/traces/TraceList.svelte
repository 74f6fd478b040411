<script lang="ts">
  import type { TraceSummary } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import NoMatch from '../filters/NoMatch.svelte';
  import { formatCount, formatDuration, formatTotalCost } from '../lib/format.ts';
  import Card from '../ui/Card.svelte';
  import List from '../ui/List.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import type { ListState } from '../ui/types.ts';
  import Signals from './Signals.svelte';

  let { query }: { query: ListState<TraceSummary> } = $props();
</script>

<Card flush>
  <List {query}>
    {#snippet children(traces)}
      <Table label="Traces">
        {#snippet head()}
          <th class="wide-only">Time</th><th>Input and output</th><th>Signals</th>
          <th class="wide-only">Feature and version</th><th class="wide-only number">Spans</th>
          <th class="wide-only number">Latency</th><th class="wide-only number">Cost</th>
        {/snippet}
        {#each traces as trace (trace.traceId)}
          <tr>
            <td class="wide-only muted"><Time value={trace.timestamp} /></td>
            <td class="main">
              <a class="row-link truncate" dir="auto" href={links.trace(trace.traceId)}>
                {trace.inputPreview || trace.name}
              </a>
              <span class="truncate muted" dir="auto">{trace.outputPreview || trace.error || 'No output'}</span>
            </td>
            <td><Signals of={trace} /></td>
            <td class="wide-only">
              <span class={['truncate label', { muted: !trace.feature }]} dir="auto">
                {trace.feature ?? trace.name}
              </span>
              <span class="truncate label muted" dir="auto">{trace.promptVersion}</span>
            </td>
            <td class="wide-only number">{formatCount(trace.spanCount)}</td>
            <td class="wide-only number">{formatDuration(trace.latencyMs)}</td>
            <td class={['wide-only number', { muted: trace.costUsd === null }]}>{formatTotalCost(trace)}</td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}<NoMatch noun="trace" />{/snippet}
  </List>
</Card>

<style>
  .label {
    max-width: 11rem;
  }
</style>
