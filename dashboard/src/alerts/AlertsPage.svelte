<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import Webhook from '@lucide/svelte/icons/webhook';
  import { createQuery } from '@tanstack/svelte-query';
  import { createAction } from '../api/cache.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { plural } from '../lib/format.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import SelectField from '../ui/SelectField.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import AlertList from './AlertList.svelte';
  import { alertCommands, alertQueries } from './api.ts';
  import { KINDS } from './kinds.ts';
  import { describeSubject } from './subjects.ts';
  import WatchButton from './WatchButton.svelte';

  const STATES = [
    { value: '', label: 'Open' },
    { value: 'all', label: 'All' },
  ];

  const KIND_OPTIONS = [
    { value: '', label: 'Every kind' },
    ...Object.entries(KINDS).map(([value, { look }]) => ({ value, label: look.label })),
  ];

  const state = $derived(router.params.state);
  const kind = $derived(router.params.kind ?? '');
  const nothing = $derived(`No ${state ? '' : 'open '}alerts${kind ? ' of this kind' : state ? ' yet' : ''}`);
  const query = createQuery(alertQueries.summary);
  const check = createAction(async () => {
    const { open } = await alertCommands.check();
    toasts.show(`Checked. The project has ${plural(open, 'open alert')}.`);
  }, toasts.error);
</script>

{#snippet none()}<p class="muted none">{nothing}.</p>{/snippet}

<Page title="Alerts" lead="What went wrong while nobody was looking.">
  {#snippet actions()}
    {#if session.can('edit')}
      <Button icon={RefreshCw} onclick={() => check.isPending || check.mutate()}>
        {check.isPending ? 'Checking…' : 'Check now'}
      </Button>
    {/if}
    {#if session.can('admin')}<Button icon={Webhook} href={links.webhooks()}>Webhooks</Button>{/if}
  {/snippet}
  <div class="row">
    <Tabs label="Which alerts" param="state" options={STATES} />
    <SelectField
      label="Kind"
      hideLabel
      options={KIND_OPTIONS}
      bind:value={() => kind, (next) => router.go(router.hrefWith({ kind: next }))}
    />
  </div>
  <Loaded {query}>
    {#snippet children({ watching })}
      {#if watching.length}
        <AlertList title="About what you watch" filters={{ state, kind, watched: 'true' }} empty={none} />
        <AlertList title="Everything else" filters={{ state, kind, watched: 'false' }} empty={none} />
        <Card title="You watch" note="The menu counts only the alerts about these.">
          <ul>
            {#each watching as subject (subject)}
              {const { label, href } = $derived(describeSubject(subject))}
              <li class="row apart"><a class="truncate" {href}>{label}</a><WatchButton {subject} variant="ghost" /></li>
            {/each}
          </ul>
        </Card>
      {:else}
        <AlertList filters={{ state, kind }}>
          {#snippet empty()}
            <Empty icon={Bell} title={nothing}>
              One is raised when a prompt version is worse, errors or check failures rise, a nightly run drops, or a
              judge drifts.
              {#snippet action()}
                {#if kind}<Button href={router.hrefWith({ kind: undefined })}>Show every kind</Button>
                {:else if session.can('admin')}<Button href={links.webhooks()}>Send alerts to Slack</Button>{/if}
              {/snippet}
            </Empty>
          {/snippet}
        </AlertList>
        <p class="note">
          Watch a <a href={links.features()}>feature</a> or a <a href={links.prompts()}>prompt</a> to see its alerts first.
        </p>
      {/if}
    {/snippet}
  </Loaded>
</Page>

<style>
  .none {
    padding: var(--space-4);
  }
</style>
