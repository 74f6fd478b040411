<script lang="ts">
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { matchOf } from '../runs/targets.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import { releaseQueries } from './api.ts';
  import { releaseLook } from './looks.ts';

  let { dataset }: { dataset?: string } = $props();

  const query = createInfiniteQuery(() => releaseQueries.list(dataset));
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
              <a class="row-link" href={links.releaseCheck(check.id)}>
                {matchOf(check)}
              </a>
              <span class="truncate muted">{check.dataset}{check.mode === 'stored' ? ' · Stored baseline' : ''}</span>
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
        Before you ship a version, check it against the one in use. Start a check here, or run
        <code>goldtrace release-check</code> in your pipeline.
      </Empty>
    {/snippet}
  </List>
</Card>

<style>
  /* The versions stand at the end of a name, so it wraps. */
  a {
    overflow-wrap: anywhere;
    white-space: normal;
  }
</style>
