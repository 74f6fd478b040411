<!-- @component How to send a trace to an empty project. When one arrives, whatever page shows this is read again. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Radio from '@lucide/svelte/icons/radio';
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { cache, createAction } from '../api/cache.ts';
  import { commands } from '../api/commands.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Copyable from '../ui/Copyable.svelte';
  import Notice from '../ui/Notice.svelte';
  import Problem from '../ui/Problem.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import { traceQueries } from './api.ts';
  import { setupsFor } from './snippets.ts';

  let key: string | undefined = $state();

  const createKey = createAction(async () => {
    ({ key } = await commands.createKey({ name: 'First trace', scope: 'ingest' }));
  });
  const first = createQuery(() => traceQueries.first());
  const arrived = $derived(!!first.data?.items.length);
  $effect(() => {
    if (arrived) untrack(() => void cache.invalidateQueries());
  });

  const setups = $derived(setupsFor(new URL('.', location.href).href.slice(0, -1), key));
  const setup = $derived(setups.find(({ value }) => value === router.params.via) ?? setups[0]);
</script>

<div class="first stack">
  <Notice tone="info" icon={Radio}>Waiting for a trace. This page changes by itself when one arrives.</Notice>
  <Card title="Send your first trace" note={setup.lead}>
    {#snippet actions()}<Tabs label="Send with" param="via" options={setups} />{/snippet}
    <ol class="stack">
      <li class="stack tight">
        <h3>Get an ingest key</h3>
        {#if key}
          <Notice tone="success" icon={Check}>
            The key is in the commands below. Keep it for your app, since it will not be shown again.
          </Notice>
        {:else if session.can('admin')}
          <div class="row">
            <Button variant="primary" icon={KeyRound} disabled={createKey.isPending} onclick={() => createKey.mutate()}>
              Fill in a new key
            </Button>
            <span class="note">Or set <code>GOLDTRACE_API_KEY</code> to one that you have.</span>
          </div>
          <Problem message={createKey.error?.message} />
        {:else}
          <p class="note">
            Ask an admin of <bdi>{session.project?.name}</bdi> for one, and set <code>GOLDTRACE_API_KEY</code> to it. Admins
            make keys in Settings, under API keys.
          </p>
        {/if}
      </li>
      {#each setup.steps as { title, text } (title)}
        <li class="stack tight">
          <h3>{title}</h3>
          <Copyable {text} label="Copy: {title}" />
        </li>
      {/each}
    </ol>
  </Card>
</div>

<style>
  .first {
    max-width: 60rem;
  }
  li {
    counter-increment: step;
  }
  h3::before {
    display: inline-block;
    width: 1.375rem;
    margin-right: var(--space-2);
    border-radius: 50%;
    background: var(--color-accent-soft);
    color: var(--color-accent-text);
    font-size: var(--text-xs);
    line-height: 1.375rem;
    text-align: center;
    content: counter(step);
  }
  @media (width >= 48rem) {
    li > :global(:not(h3)) {
      margin-left: 1.875rem;
    }
  }
</style>
