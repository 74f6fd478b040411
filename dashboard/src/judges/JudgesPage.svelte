<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Scale from '@lucide/svelte/icons/scale';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Table from '../ui/Table.svelte';
  import { judgeQueries } from './api.ts';
  import { criterionOf } from './definition.ts';
  import { trustLook } from './figures.ts';
  import JudgeDialog from './JudgeDialog.svelte';

  const judges = createInfiniteQuery(judgeQueries.list);
</script>

<Page title="Judges" lead="Models that grade one criterion each, and how far each can be trusted.">
  {#snippet actions()}
    <Opener label="New judge" icon={Plus} variant="primary" needs="edit">
      {#snippet dialog(onclose)}<JudgeDialog {onclose} />{/snippet}
    </Opener>
  {/snippet}
  <Card flush>
    <List query={judges}>
      {#snippet children(items)}
        <Table label="Judges">
          {#snippet head()}
            <th>Judge</th><th class="wide-only">Model</th><th class="number wide-only">Version</th><th
              class="wide-only"
            >
              Status
            </th>
          {/snippet}
          {#each items as judge (judge.name)}
            <tr>
              <td class="main">
                <a class="row-link truncate" dir="auto" href={links.judge(judge.name)}>{judge.name}</a>
                <span class="truncate" dir="auto">{criterionOf(judge)}</span>
                <p class="muted">{judge.trust.summary}</p>
              </td>
              <td class="wide-only"><span class="truncate model">{judge.model}</span></td>
              <td class="number wide-only">{judge.version}</td>
              <td class="wide-only"><Badge {...trustLook(judge.trust)} /></td>
            </tr>
          {/each}
        </Table>
      {/snippet}
      {#snippet empty()}
        <Empty icon={Scale} title="No judges yet">
          Add one for what no plain check can tell, such as whether an answer keeps to its sources. Then label some
          outputs to see how often it is right.
        </Empty>
      {/snippet}
    </List>
  </Card>
</Page>

<style>
  p {
    white-space: normal;
  }
  .model {
    max-width: 14rem;
  }
</style>
