<script lang="ts">
  import Database from '@lucide/svelte/icons/database';
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatCount } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import ListPage from '../ui/ListPage.svelte';
  import Time from '../ui/Time.svelte';
  import DatasetDialog from './DatasetDialog.svelte';

  const query = createQuery(queries.datasets);
</script>

<ListPage
  title="Datasets"
  lead="Golden cases: inputs, and what a good answer to each must do."
  adds="New dataset"
  {query}
  keyOf={({ name }) => name}
>
  {#snippet dialog(onclose)}<DatasetDialog {onclose} onsaved={(name) => router.go(links.dataset(name))} />{/snippet}
  {#snippet head()}
    <th>Name</th><th class="number">Dev cases</th><th class="number">Held out</th>
    <th class="number wide-only">Revision</th><th class="wide-only">Changed</th>
  {/snippet}
  {#snippet cells({ name, devCases, heldOutCases, revision, updatedAt })}
    <td class="main"><a class="row-link truncate" dir="auto" href={links.dataset(name)}>{name}</a></td>
    <td class="number">{formatCount(devCases)}</td>
    <td class="number">{formatCount(heldOutCases)}</td>
    <td class="number wide-only">{revision}</td>
    <td class="wide-only muted"><Time value={updatedAt} /></td>
  {/snippet}
  {#snippet empty()}
    <Empty icon={Database} title="No datasets yet">
      Create one for each feature of your app, then fill it with the answers that users disliked.
      {#snippet action()}<Button href={links.review()}>Open the review queue</Button>{/snippet}
    </Empty>
  {/snippet}
</ListPage>
