<script lang="ts">
  import { checkLabel } from '../cases/expectations.ts';
  import { formatRate, plural } from '../lib/format.ts';
  import Card from '../ui/Card.svelte';
  import Table from '../ui/Table.svelte';
  import type { Findings } from './api.ts';

  let { findings }: { findings: Findings } = $props();

  const rows = $derived([
    ...findings.heldOut.failuresByCheck.map((row) => ({ ...row, split: 'held-out' })),
    ...findings.dev.failuresByCheck.map((row) => ({ ...row, split: 'dev' })),
  ]);
</script>

{#if rows.length}
  <Card title="Failures by kind of check" note="The share of draws that failed it, on the cases that have it." flush>
    <Table label="Failures on both sides">
      {#snippet head()}<th>Check</th><th class="number">Baseline</th><th class="number">Candidate</th>{/snippet}
      {#each rows as { name, split, cases, baselineRate, candidateRate } (`${split} ${name}`)}
        <tr>
          <td class="main">
            <span class="truncate">{checkLabel(name)}</span><span class="truncate muted">
              {plural(cases, `${split} case`)}
            </span>
          </td>
          <td class="number">{formatRate(baselineRate)}</td>
          <td class={['number', { worse: candidateRate > baselineRate }]}>{formatRate(candidateRate)}</td>
        </tr>
      {/each}
    </Table>
  </Card>
{/if}

<style>
  .worse {
    color: var(--color-danger);
    font-weight: var(--weight-strong);
  }
</style>
