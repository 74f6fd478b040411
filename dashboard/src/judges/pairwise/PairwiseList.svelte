<script lang="ts">
  import Scale from '@lucide/svelte/icons/scale';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import { plural } from '../../lib/format.ts';
  import { STATUS_LOOKS } from '../../runs/looks.ts';
  import type { Sides } from '../../runs/types.ts';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Empty from '../../ui/Empty.svelte';
  import List from '../../ui/List.svelte';
  import Opener from '../../ui/Opener.svelte';
  import Table from '../../ui/Table.svelte';
  import Time from '../../ui/Time.svelte';
  import { pairwiseQueries } from './api.ts';
  import PairwiseDialog from './PairwiseDialog.svelte';

  /** Without `runs`, it lists those of every pair. */
  let { runs }: { runs?: Sides<string> } = $props();

  const query = createInfiniteQuery(() => pairwiseQueries.list({ ...runs }));
</script>

<Card title="Head to head" note="A judge reads both runs' answers to each case, and names the better one." flush>
  {#snippet actions()}
    {#if runs}
      <Opener label="Ask a judge" icon={Scale} needs="edit">
        {#snippet dialog(onclose)}<PairwiseDialog {runs} {onclose} />{/snippet}
      </Opener>
    {/if}
  {/snippet}
  <List {query}>
    {#snippet children(items)}
      <Table label="Pairwise comparisons">
        {#snippet head()}<th>Cases and model</th><th>Status</th><th class="wide-only">Started</th>{/snippet}
        {#each items as { id, cases, dataset, judgeModel, status, createdAt } (id)}
          <tr>
            <td class="main">
              <a class="row-link truncate" href={links.pairwise(id)}>
                {plural(cases, 'case')} of {dataset}, judged by {judgeModel}
              </a>
            </td>
            <td><Badge {...STATUS_LOOKS[status]} /></td>
            <td class="wide-only muted"><Time value={createdAt} /></td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}
      {#if runs}
        <p class="note">No judge has compared these two yet.</p>
      {:else}
        <Empty icon={Scale} title="No comparisons yet">
          Put two runs of one dataset side by side, and then ask a judge which answers are better.
          {#snippet action()}<Button href={links.comparison({})}>Compare two runs</Button>{/snippet}
        </Empty>
      {/if}
    {/snippet}
  </List>
</Card>

<style>
  p {
    padding: var(--space-4);
  }
</style>
