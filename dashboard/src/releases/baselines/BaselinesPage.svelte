<script lang="ts">
  import Archive from '@lucide/svelte/icons/archive';
  import Plus from '@lucide/svelte/icons/plus';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../../app/links.ts';
  import { plural } from '../../lib/format.ts';
  import { STATUS_LOOKS } from '../../runs/looks.ts';
  import { titleOf } from '../../runs/targets.ts';
  import Badge from '../../ui/Badge.svelte';
  import Card from '../../ui/Card.svelte';
  import Empty from '../../ui/Empty.svelte';
  import List from '../../ui/List.svelte';
  import Opener from '../../ui/Opener.svelte';
  import Page from '../../ui/Page.svelte';
  import Table from '../../ui/Table.svelte';
  import Time from '../../ui/Time.svelte';
  import { releaseQueries } from '../api.ts';
  import RecordDialog from './RecordDialog.svelte';

  const query = createInfiniteQuery(releaseQueries.baselines);
</script>

<Page
  title="Recorded baselines"
  lead="A version's results, kept so that a release check need not call it again."
  parent={{ label: 'Release checks', href: links.releaseChecks() }}
>
  {#snippet actions()}
    <Opener label="Record a baseline" icon={Plus} variant="primary" needs="release">
      {#snippet dialog(onclose)}<RecordDialog {onclose} />{/snippet}
    </Opener>
  {/snippet}
  <Card flush>
    <List {query}>
      {#snippet children(baselines)}
        <Table label="Recorded baselines">
          {#snippet head()}
            <th>Target and dataset</th><th class="number wide-only">Draws per case</th><th>Status</th><th
              class="wide-only"
            >
              Recorded
            </th>
          {/snippet}
          {#each baselines as { id, target, dataset, datasetRevision, cases, repeats, status, createdAt } (id)}
            <tr>
              <td class="main">
                <a class="row-link truncate" href={links.baseline(id)}>{titleOf(target)}</a>
                <span class="truncate muted">{dataset}, revision {datasetRevision} · {plural(cases, 'case')}</span>
              </td>
              <td class="number wide-only">{repeats}</td>
              <td><Badge {...STATUS_LOOKS[status]} /></td>
              <td class="wide-only muted"><Time value={createdAt} /></td>
            </tr>
          {/each}
        </Table>
      {/snippet}
      {#snippet empty()}
        <Empty icon={Archive} title="No baseline is recorded">
          Record the version in use now, while it can still be called. Later candidates can then be checked against it
          in stored mode.
        </Empty>
      {/snippet}
    </List>
  </Card>
</Page>
