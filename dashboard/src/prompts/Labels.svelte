<script lang="ts">
  import History from '@lucide/svelte/icons/history';
  import Tag from '@lucide/svelte/icons/tag';
  import { createInfiniteQuery, createQuery } from '@tanstack/svelte-query';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';
  import { promptCommands, promptQueries } from './api.ts';
  import LabelDialog from './LabelDialog.svelte';

  let { prompt, versions }: { prompt: string; versions: string[] } = $props();

  const labels = createQuery(() => promptQueries.labels(prompt));
  const history = createInfiniteQuery(() => promptQueries.labelHistory(prompt));
</script>

{#snippet setter(text: string, label?: string)}
  <Opener label={text} needs="edit">
    {#snippet dialog(onclose)}<LabelDialog
        {prompt}
        {versions}
        labels={labels.data ?? []}
        preset={{ label }}
        {onclose}
      />{/snippet}
  </Opener>
{/snippet}

<Card title="Labels" note="“latest” is built in, and always means the newest version." flush>
  {#snippet actions()}{@render setter('Set a label')}{/snippet}
  <List query={labels}>
    {#snippet children(items)}
      <Table label="Labels">
        {#snippet head()}
          <th>Label and version</th><th class="wide-only">Set</th><th>
            <span class="visually-hidden">Actions</span>
          </th>
        {/snippet}
        {#each items as { label, version, author, updatedAt } (label)}
          <tr>
            <td class="main">
              <div class="row">
                <Badge {label} tone="info" icon={Tag} /><a
                  class="truncate"
                  dir="auto"
                  href={links.prompt(prompt, version)}
                >
                  {version}
                </a>
              </div>
            </td>
            <td class="wide-only muted"><bdi>{author}</bdi>, <Time value={updatedAt} /></td>
            <td>
              {@render setter('Move', label)}
              <Opener label="Remove" variant="ghost" needs="edit">
                {#snippet dialog(onclose)}
                  <FormDialog
                    title="Remove “{label}”?"
                    submitLabel="Remove label"
                    destructive
                    submit={() => promptCommands.removeLabel(prompt, label)}
                    {onclose}
                  >
                    <p>An app that asks for this label will no longer find it. The version stays.</p>
                  </FormDialog>
                {/snippet}
              </Opener>
            </td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}
      <Empty icon={Tag} title="No labels yet">
        Let your app ask for a label such as “production”. Moving the label then releases a version, or rolls it back.
      </Empty>
    {/snippet}
  </List>
</Card>

<Card title="History" flush>
  <List query={history}>
    {#snippet children(moves)}
      <Table label="History of labels">
        {#snippet head()}<th>Label</th><th>Change</th><th class="wide-only">By</th><th>When</th>{/snippet}
        {#each moves as { label, version, previousVersion, author, createdAt }, index (index)}
          <tr>
            <td dir="auto">{label}</td>
            <td class="main">
              <span class="truncate">
                {#if version && previousVersion}
                  <a href={router.hrefWith({ view: 'compare', from: previousVersion, to: version })}>
                    <bdi>{previousVersion}</bdi> → <bdi>{version}</bdi>
                  </a>
                {:else}{version ? 'Set on' : 'Removed from'} <bdi>{version ?? previousVersion}</bdi>{/if}
              </span>
            </td>
            <td class="wide-only muted" dir="auto">{author}</td>
            <td class="muted"><Time value={createdAt} /></td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}<Empty icon={History} title="No label has moved">Each move will be listed here.</Empty>{/snippet}
  </List>
</Card>
