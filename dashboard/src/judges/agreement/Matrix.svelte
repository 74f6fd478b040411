<script lang="ts">
  import { formatCount } from '../../lib/format.ts';
  import type { AgreementTable } from '../api.ts';

  let { caption, table }: { caption: string; table: AgreementTable } = $props();
</script>

{#snippet cell(count: number, meaning: string, tone: string)}
  <td data-tone={count ? tone : 'neutral'}><strong>{formatCount(count)}</strong> <span>{meaning}</span></td>
{/snippet}

<table>
  <caption>{caption}</caption>
  <thead><tr><td></td><th scope="col">Judge passed</th><th scope="col">Judge failed</th></tr></thead>
  <tbody>
    <tr>
      <th scope="row">Labelled pass</th>
      {@render cell(table.tp, 'agreed', 'success')}
      {@render cell(table.fn, table.fn === 1 ? 'false fail' : 'false fails', 'warning')}
    </tr>
    <tr>
      <th scope="row">Labelled fail</th>
      {@render cell(table.fp, table.fp === 1 ? 'false pass' : 'false passes', 'danger')}
      {@render cell(table.tn, 'agreed', 'success')}
    </tr>
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-spacing: 3px;
    table-layout: fixed;
  }
  caption {
    font-size: var(--text-sm);
    font-weight: var(--weight-medium);
    text-align: left;
  }
  thead td {
    width: 5.5rem;
  }
  th {
    color: var(--color-text-muted);
    font-size: var(--text-xs);
    font-weight: var(--weight-medium);
  }
  tbody th {
    text-align: left;
  }
  tbody td {
    padding: var(--space-2);
    border-radius: var(--radius-md);
    background: var(--tone-soft);
    color: var(--tone);
    text-align: center;
  }
  strong {
    font-size: var(--text-lg);
  }
  span {
    font-size: var(--text-xs);
    white-space: nowrap;
  }
</style>
