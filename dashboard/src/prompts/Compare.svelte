<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { router } from '../app/router.svelte.ts';
  import { asText, type Json } from '../lib/json.ts';
  import Card from '../ui/Card.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import { type MessageDiff, promptQueries } from './api.ts';
  import DiffRow from './DiffRow.svelte';

  /** `versions` are newest first. */
  let { prompt, versions }: { prompt: string; versions: string[] } = $props();

  const to = $derived(router.params.to ?? versions[0] ?? '');
  const from = $derived(router.params.from ?? versions[versions.indexOf(to) + 1] ?? to);
  const query = createQuery(() => promptQueries.diff(prompt, from, to));

  const choose = (change: { from?: string; to?: string }): void =>
    router.replace(router.hrefWith({ from, to, ...change }));

  const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
  const part = (change: 'added' | 'removed', value: Json | undefined): MessageDiff['parts'] =>
    value === undefined ? [] : [{ change, text: asText(value) }];
</script>

<Card>
  <div class="columns fields">
    <SelectField label="From" options={versions} bind:value={() => from, (version) => choose({ from: version })} />
    <SelectField label="To" options={versions} bind:value={() => to, (version) => choose({ to: version })} />
  </div>
  <Loaded {query}>
    {#snippet children({ messages, settings })}
      {#if !settings.length && messages.every(({ change }) => change === 'same')}
        <p class="muted">{from === to ? 'This is one version on both sides.' : 'These versions do not differ.'}</p>
      {/if}
      {#each settings as setting (setting.name)}
        <DiffRow
          title={capitalised(setting.name.replace('params.', 'parameter '))}
          parts={[...part('removed', setting.from), ...part('added', setting.to)]}
        />
      {/each}
      {#each messages as { role, change, parts }, index (index)}
        <DiffRow title="{capitalised(role)} message, {change === 'same' ? 'unchanged' : change}" {parts} />
      {/each}
    {/snippet}
  </Loaded>
</Card>
