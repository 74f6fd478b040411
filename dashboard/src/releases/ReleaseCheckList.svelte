<script lang="ts">
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { releaseLook } from '../runs/looks.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import { describeTarget } from '../runs/targets.ts';

  let { dataset }: { dataset?: string } = $props();

  const query = createInfiniteQuery(() => queries.releaseChecks(dataset));
</script>

<Card flush>
  <List {query}>
    {#snippet children(checks)}
      <Table label="Release checks">
        {#snippet head()}
          <th>Comparison</th><th>Verdict</th><th class="wide-only">Started by</th><th class="wide-only">Started</th>
        {/snippet}
        {#each checks as check (check.id)}
          <tr>
            <td class="main">
              <a class="row-link truncate" href={links.releaseCheck(check.id)}>
                {describeTarget(check.candidate)} against {describeTarget(check.baseline)}
              </a>
              <span class="truncate muted">{check.dataset}</span>
            </td>
            <td><Badge {...releaseLook(check)} /></td>
            <td class="wide-only muted">{check.startedBy}</td>
            <td class="wide-only muted"><Time value={check.createdAt} /></td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}
      <Empty icon={ShieldCheck} title="No release checks yet">
        Before you ship a prompt version, check it against the one in use. Start a check here, or run
        <code>goldtrace release-check</code> in your pipeline.
      </Empty>
    {/snippet}
  </List>
</Card>
