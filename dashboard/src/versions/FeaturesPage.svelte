<script lang="ts">
  import GitCompare from '@lucide/svelte/icons/git-compare';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import WatchButton from '../alerts/WatchButton.svelte';
  import { links } from '../app/links.ts';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Page from '../ui/Page.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import { versionQueries } from './api.ts';

  const query = createInfiniteQuery(versionQueries.features);
</script>

<Page title="Features" lead="Open one to see whether its last prompt change helped or hurt.">
  <Card flush>
    <List {query}>
      {#snippet children(features)}
        <Table label="Features">
          {#snippet head()}
            <th>Name</th><th class="wide-only">Last trace</th><th><span class="visually-hidden">Alerts</span></th>
          {/snippet}
          {#each features as { name, lastSeenAt } (name)}
            <tr>
              <td class="main"><a class="row-link truncate" dir="auto" href={links.feature(name)}>{name}</a></td>
              <td class="wide-only muted"><Time value={lastSeenAt} /></td>
              <td class="number action"><WatchButton subject="feature:{name}" variant="ghost" /></td>
            </tr>
          {/each}
        </Table>
      {/snippet}
      {#snippet empty()}
        <Empty icon={GitCompare} title="No features yet">
          Send <a href={links.traces()}>traces</a> with a <code>feature</code> and a <code>promptVersion</code>.
        </Empty>
      {/snippet}
    </List>
  </Card>
</Page>

<style>
  /* Above the link that covers the row. */
  .action {
    position: relative;
    min-width: 10rem;
  }
</style>
