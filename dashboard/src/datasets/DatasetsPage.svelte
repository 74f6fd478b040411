<script lang="ts">
  import Database from '@lucide/svelte/icons/database';
  import Plus from '@lucide/svelte/icons/plus';
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatCount } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import DatasetDialog from './DatasetDialog.svelte';

  const query = createQuery(queries.datasets);
</script>

<Page title="Datasets" lead="Golden cases: inputs, and what a good answer to each must do.">
  {#snippet actions()}
    <Opener label="New dataset" icon={Plus} variant="primary" needs="edit">
      {#snippet dialog(onclose)}<DatasetDialog {onclose} onsaved={(name) => router.go(links.dataset(name))} />{/snippet}
    </Opener>
  {/snippet}
  <Card flush>
    <List {query}>
      {#snippet children(datasets)}
        <Table label="Datasets">
          {#snippet head()}
            <th>Name</th><th class="number">Dev cases</th><th class="number">Held out</th>
            <th class="number wide-only">Revision</th><th class="wide-only">Changed</th>
          {/snippet}
          {#each datasets as { name, devCases, heldOutCases, revision, updatedAt } (name)}
            <tr>
              <td class="main"><a class="row-link truncate" dir="auto" href={links.dataset(name)}>{name}</a></td>
              <td class="number">{formatCount(devCases)}</td>
              <td class="number">{formatCount(heldOutCases)}</td>
              <td class="number wide-only">{revision}</td>
              <td class="wide-only muted"><Time value={updatedAt} /></td>
            </tr>
          {/each}
        </Table>
      {/snippet}
      {#snippet empty()}
        <Empty icon={Database} title="No datasets yet">
          Create one for each feature of your app, then fill it with the answers that users disliked.
          {#snippet action()}<Button href={links.review()}>Open the review queue</Button>{/snippet}
        </Empty>
      {/snippet}
    </List>
  </Card>
</Page>
