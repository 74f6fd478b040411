<script lang="ts">
  import Tag from '@lucide/svelte/icons/tag';
  import { createQuery } from '@tanstack/svelte-query';
  import type { PromptVersion } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Payload from '../content/Payload.svelte';
  import PlaygroundLink from '../playground/PlaygroundLink.svelte';
  import StartButton from '../runs/StartButton.svelte';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Opener from '../ui/Opener.svelte';
  import Time from '../ui/Time.svelte';
  import { promptQueries } from './api.ts';
  import LabelDialog from './LabelDialog.svelte';

  let { prompt, versions }: { prompt: string; versions: PromptVersion[] } = $props();

  const query = createQuery(() => promptQueries.labels(prompt));
  const labels = $derived(query.data ?? []);
</script>

<Card title="Versions" note="Newest first. A version never changes once it is saved." flush>
  <ul>
    {#each versions as { version, provider, model, messages, params, author, createdAt }, index (version)}
      {const previous = $derived(versions[index + 1]?.version)}
      <Disclosure param="version" value={version}>
        {#snippet summary()}
          <span class="row">
            <strong class="truncate" dir="auto">{version}</strong>
            {#each labels.filter((one) => one.version === version) as { label } (label)}<Badge
                {label}
                tone="info"
                icon={Tag}
              />{/each}
          </span>
          <span class="muted">
            {provider ? `${model} on ${provider}` : model} · {author}, <Time value={createdAt} />
          </span>
        {/snippet}
        <Labelled label="Messages"><Payload value={messages} lines={20} /></Labelled>
        {#if Object.keys(params).length}<Labelled label="Parameters"><Payload value={params} /></Labelled>{/if}
        <div class="row">
          <PlaygroundLink source={{ prompt, version }} />
          <StartButton kind="run" variant="secondary" preset={{ prompt, version }} />
          <StartButton kind="release" variant="secondary" preset={{ prompt, version }} />
          <Opener label="Label this version" icon={Tag} needs="edit">
            {#snippet dialog(onclose)}
              <LabelDialog
                {prompt}
                {labels}
                versions={versions.map((one) => one.version)}
                preset={{ version }}
                {onclose}
              />
            {/snippet}
          </Opener>
          {#if previous}
            <Button variant="ghost" href={router.hrefWith({ view: 'compare', from: previous, to: version })}>
              What changed
            </Button>
          {/if}
          <Button variant="ghost" href={links.traces({ promptVersion: version })}>Traces of this version</Button>
        </div>
      </Disclosure>
    {/each}
  </ul>
</Card>
