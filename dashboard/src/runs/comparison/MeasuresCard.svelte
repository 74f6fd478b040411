<script lang="ts">
  import { formatChange, formatCost, formatDuration } from '../../lib/format.ts';
  import Card from '../../ui/Card.svelte';
  import Table from '../../ui/Table.svelte';
  import type { AnswerMeasures, Sides } from '../types.ts';

  type Measures = AnswerMeasures & { costUsd?: number | null };

  const ROWS: {
    label: string;
    of: (side: Measures) => number | null | undefined;
    format: (value: number | null) => string;
    always?: true;
  }[] = [
    { label: 'Cost per answer', of: (side) => side.costPerAnswerUsd, format: formatCost, always: true },
    { label: 'Cost of the run', of: (side) => side.costUsd, format: formatCost },
    { label: 'Median latency', of: (side) => side.latencyMs.p50, format: formatDuration, always: true },
    { label: '95th percentile latency', of: (side) => side.latencyMs.p95, format: formatDuration, always: true },
    { label: 'Median first token', of: (side) => side.timeToFirstTokenMs.p50, format: formatDuration },
    { label: '95th percentile first token', of: (side) => side.timeToFirstTokenMs.p95, format: formatDuration },
  ];

  let { baseline, candidate }: Sides<Measures> = $props();
</script>

<Card title="Cost and latency" note="Half of the answers beat the median, and 95 in 100 the 95th percentile." flush>
  <Table label="Cost and latency of both sides">
    {#snippet head()}
      <th>Measure</th><th class="number">Baseline</th><th class="number">Candidate</th><th class="number wide-only">
        Change
      </th>
    {/snippet}
    {#each ROWS as { label, of, format, always } (label)}
      {const [before, after] = $derived([of(baseline) ?? null, of(candidate) ?? null])}
      {#if always || before !== null || after !== null}
        <tr>
          <td class="main">{label}</td>
          <td class="number">{format(before)}</td>
          <td class="number">{format(after)}</td>
          <td class="number wide-only muted">
            {before && after !== null ? `${formatChange(after / before - 1)}%` : ''}
          </td>
        </tr>
      {/if}
    {/each}
  </Table>
</Card>
