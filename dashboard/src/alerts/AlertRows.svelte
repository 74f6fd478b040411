<script lang="ts">
  import { createAction } from '../api/cache.ts';
  import { session } from '../app/session.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Button from '../ui/Button.svelte';
  import Time from '../ui/Time.svelte';
  import { type Alert, alertCommands } from './api.ts';
  import { KINDS } from './kinds.ts';
  import { describeSubject } from './subjects.ts';

  let { alerts, label = 'Alerts' }: { alerts: Alert[]; label?: string } = $props();

  const reopening = createAction(alertCommands.reopen, toasts.error);
  const dismissal = createAction(alertCommands.dismiss, toasts.error);
</script>

<ul aria-label={label}>
  {#each alerts as { id, kind, subjects, message, details, createdAt, dismissedAt } (id)}
    {const { look, pagesOf } = $derived(KINDS[kind])}
    <li>
      <div class="stack tight">
        <p class="row note">
          <Badge {...look} tone={dismissedAt ? 'neutral' : look.tone} /><Time value={createdAt} />
          {#if dismissedAt}<span>· Dismissed <Time value={dismissedAt} /></span>{/if}
        </p>
        <p>{message}</p>
        <p class="row note pages">
          {#each Object.entries(pagesOf?.(details) ?? {}) as [label, href] (label)}<a {href}>{label}</a>{/each}
          {#each subjects.map(describeSubject) as { label, href } (label)}<a {href}>{label}</a>{/each}
        </p>
      </div>
      {#if session.can('edit')}
        <Button onclick={() => (dismissedAt ? reopening : dismissal).mutate(id)}>
          {dismissedAt ? 'Reopen' : 'Dismiss'}
        </Button>
      {/if}
    </li>
  {/each}
</ul>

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
    overflow-wrap: anywhere;
  }
  .pages {
    column-gap: var(--space-4);
  }
</style>
