<script lang="ts">
  import MessageSquareText from '@lucide/svelte/icons/message-square-text';
  import Plus from '@lucide/svelte/icons/plus';
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import WatchButton from '../alerts/WatchButton.svelte';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import Compare from './Compare.svelte';
  import Labels from './Labels.svelte';
  import VersionDialog from './VersionDialog.svelte';
  import Versions from './Versions.svelte';

  const VIEWS = [
    { value: '', label: 'Versions' },
    { value: 'compare', label: 'Compare' },
    { value: 'labels', label: 'Labels' },
  ];

  let { id: prompt }: { id: string } = $props();

  const query = createQuery(() => queries.versions(prompt));
  const names = $derived(query.data?.map(({ version }) => version) ?? []);
  const latest = $derived(names[0]);
  const base = $derived(query.data?.find(({ version }) => version === router.params.version) ?? query.data?.[0]);

  $effect(() => {
    const version = latest;
    untrack(() => version && !router.params.version && router.replace(router.hrefWith({ version })));
  });
</script>

<Page title={prompt} parent={{ label: 'Prompts', href: links.prompts() }}>
  {#snippet actions()}
    {#if base}
      <WatchButton subject="prompt:{prompt}" />
      <Opener label="New version" icon={Plus} variant="primary" needs="edit">
        {#snippet dialog(onclose)}<VersionDialog {base} versions={names} {onclose} />{/snippet}
      </Opener>
    {/if}
  {/snippet}
  <List {query}>
    {#snippet children(versions)}
      <div class="row"><Tabs label="View" param="view" options={VIEWS} /></div>
      {#if router.params.view === 'compare'}
        <Compare {prompt} versions={names} />
      {:else if router.params.view === 'labels'}
        <Labels {prompt} versions={names} />
      {:else}
        <Versions {prompt} {versions} />
      {/if}
    {/snippet}
    {#snippet empty()}
      <Empty icon={MessageSquareText} title="There is no such prompt">
        Check the name, or add it on the Prompts page.
      </Empty>
    {/snippet}
  </List>
</Page>
