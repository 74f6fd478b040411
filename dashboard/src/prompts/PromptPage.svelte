<script lang="ts">
  import MessageSquareText from '@lucide/svelte/icons/message-square-text';
  import Plus from '@lucide/svelte/icons/plus';
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Payload from '../content/Payload.svelte';
  import StartButton from '../runs/StartButton.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import Empty from '../ui/Empty.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import List from '../ui/List.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Time from '../ui/Time.svelte';
  import VersionDialog from './VersionDialog.svelte';

  let { id: prompt }: { id: string } = $props();

  const query = createQuery(() => queries.versions(prompt));
  const latest = $derived(query.data?.[0]);
  const latestVersion = $derived(latest?.version);

  $effect(() => {
    const version = latestVersion;
    untrack(() => version && !router.params.version && router.replace(links.prompt(prompt, version)));
  });
</script>

<Page title={prompt} parent={{ label: 'Prompts', href: links.prompts() }}>
  {#snippet actions()}
    {#if latest}
      <Opener label="New version" icon={Plus} variant="primary" needs="edit">
        {#snippet dialog(onclose)}<VersionDialog base={latest} {onclose} />{/snippet}
      </Opener>
    {/if}
  {/snippet}
  <Card title="Versions" note="Newest first. A version never changes once it is saved." flush>
    <List {query}>
      {#snippet children(versions)}
        <ul>
          {#each versions as { version, model, messages, params, author, createdAt } (version)}
            <Disclosure param="version" value={version}>
              {#snippet summary()}
                <strong class="truncate" dir="auto">{version}</strong>
                <span class="muted">{model} · {author}, <Time value={createdAt} /></span>
              {/snippet}
              <Labelled label="Messages"><Payload value={messages} lines={20} /></Labelled>
              {#if Object.keys(params).length}<Labelled label="Parameters"><Payload value={params} /></Labelled>{/if}
              <div class="row">
                <StartButton kind="run" variant="secondary" preset={{ prompt, version }} />
                <StartButton kind="release" variant="secondary" preset={{ prompt, version }} />
                <Button variant="ghost" href={links.traces({ promptVersion: version })}>Traces of this version</Button>
              </div>
            </Disclosure>
          {/each}
        </ul>
      {/snippet}
      {#snippet empty()}
        <Empty icon={MessageSquareText} title="There is no such prompt">
          Check the name, or add it on the Prompts page.
        </Empty>
      {/snippet}
    </List>
  </Card>
</Page>
