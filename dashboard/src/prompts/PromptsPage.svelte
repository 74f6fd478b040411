<script lang="ts">
  import MessageSquareText from '@lucide/svelte/icons/message-square-text';
  import Tag from '@lucide/svelte/icons/tag';
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import Badge from '../ui/Badge.svelte';
  import Empty from '../ui/Empty.svelte';
  import ListPage from '../ui/ListPage.svelte';
  import Time from '../ui/Time.svelte';
  import VersionDialog from './VersionDialog.svelte';

  const prompts = createQuery(queries.prompts);
</script>

<ListPage
  title="Prompts"
  lead="The versions that runs and release checks put to the test."
  adds="New prompt"
  query={prompts}
  keyOf={(prompt) => prompt.name}
>
  {#snippet dialog(onclose)}<VersionDialog {onclose} />{/snippet}
  {#snippet head()}
    <th>Name</th><th>Labels</th><th>Latest</th><th class="number">Versions</th><th class="wide-only"> Changed </th>
  {/snippet}
  {#snippet cells(prompt)}
    <td class="main">
      <a class="row-link truncate" dir="auto" href={links.prompt(prompt.name)}>{prompt.name}</a>
    </td>
    <td>
      <div class="row labels">
        {#each prompt.labels as { label, version } (label)}<Badge
            label="{label}: {version}"
            tone="info"
            icon={Tag}
          />{:else}<span class="muted">None</span>{/each}
      </div>
    </td>
    <td><Badge label={prompt.latestVersion} /></td>
    <td class="number">{prompt.versionCount}</td>
    <td class="wide-only muted"><Time value={prompt.updatedAt} /></td>
  {/snippet}
  {#snippet empty()}
    <Empty icon={MessageSquareText} title="No prompts yet">
      Add the prompt that your app uses today as the first version. It becomes the baseline for your next change.
    </Empty>
  {/snippet}
</ListPage>

<style>
  .labels {
    width: max-content;
    max-width: min(28rem, 35vw);
  }
</style>
