<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { createAction } from '../api/cache.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Page from '../ui/Page.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import Time from '../ui/Time.svelte';
  import { alertQueries, dismissAlert } from './api.ts';
  import { KINDS } from './kinds.ts';

  const STATES = [
    { value: '', label: 'Open' },
    { value: 'all', label: 'All' },
  ];

  const query = createInfiniteQuery(() => alertQueries.list(router.params.state));
  const dismissal = createAction(dismissAlert, toasts.error);
</script>

<Page title="Alerts" lead="What went wrong while nobody was looking.">
  <Tabs label="Which alerts" param="state" options={STATES} />
  <Card flush>
    <List {query}>
      {#snippet children(alerts)}
        <ul aria-label="Alerts">
          {#each alerts as { id, kind, message, details, createdAt, dismissedAt } (id)}
            {const { look, pagesOf } = $derived(KINDS[kind])}
            <li>
              <div class="stack tight">
                <p class="row note">
                  <Badge {...look} tone={dismissedAt ? 'neutral' : look.tone} /><Time value={createdAt} />
                </p>
                <p dir="auto">{message}</p>
                {#if pagesOf}<p class="row note pages">
                    {#each Object.entries(pagesOf(details)) as [label, href] (label)}<a {href}>{label}</a>{/each}
                  </p>{/if}
              </div>
              {#if dismissedAt}
                <span class="note">Dismissed <Time value={dismissedAt} /></span>
              {:else if session.can('edit')}
                <Button onclick={() => dismissal.mutate(id)}>Dismiss</Button>
              {/if}
            </li>
          {/each}
        </ul>
      {/snippet}
      {#snippet empty()}
        <Empty icon={Bell} title={router.params.state ? 'No alerts yet' : 'No open alerts'}>
          A <a href={links.schedules()}>schedule</a> raises one when its pass rate falls and a rerun confirms it, or when
          its run cannot start.
        </Empty>
      {/snippet}
    </List>
  </Card>
</Page>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: var(--space-3);
    padding: var(--space-4);
  }
  li + li {
    border-top: var(--border);
  }
  li > div {
    flex: 1 1 20rem;
  }
  .pages {
    column-gap: var(--space-4);
  }
</style>
