<script lang="ts">
  import MessageSquareText from '@lucide/svelte/icons/message-square-text';
  import Plus from '@lucide/svelte/icons/plus';
  import Tag from '@lucide/svelte/icons/tag';
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import VersionDialog from './VersionDialog.svelte';

  const prompts = createQuery(queries.prompts);
</script>

<Page title="Prompts" lead="The versions that runs and release checks put to the test.">
  {#snippet actions()}
    <Opener label="New prompt" icon={Plus} variant="primary" needs="edit">
      {#snippet dialog(onclose)}<VersionDialog {onclose} />{/snippet}
    </Opener>
  {/snippet}
  <Card flush>
    <List query={prompts}>
      {#snippet children(items)}
        <Table label="Prompts">
          {#snippet head()}
            <th>Name</th><th>Labels</th><th>Latest</th><th class="number">Versions</th><th class="wide-only">
              Changed
            </th>
          {/snippet}
          {#each items as prompt (prompt.name)}
            <tr>
              <td class="main">
                <a class="row-link truncate" dir="auto" href={links.prompt(prompt.name)}>{prompt.name}</a>
              </td>
              <td>
                <div class="row labels">
                  {#each prompt.labels as { label, version } (label)}<Badge
                      label="{label}: {version}"
                      tone="info"
                      icon={Tag}
                    />{/each}
                </div>
              </td>
              <td><Badge label={prompt.latestVersion} /></td>
              <td class="number">{prompt.versionCount}</td>
              <td class="wide-only muted"><Time value={prompt.updatedAt} /></td>
            </tr>
          {/each}
        </Table>
      {/snippet}
      {#snippet empty()}
        <Empty icon={MessageSquareText} title="No prompts yet">
          Add the prompt that your app uses today as the first version. It becomes the baseline for your next change.
        </Empty>
      {/snippet}
    </List>
  </Card>
</Page>

<style>
  .labels {
    width: max-content;
    max-width: min(28rem, 35vw);
  }
</style>
