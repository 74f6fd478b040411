<script lang="ts">
  import Send from '@lucide/svelte/icons/send';
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { createAction } from '../../api/cache.ts';
  import { toasts } from '../../app/toasts.svelte.ts';
  import { formatDuration, plural } from '../../lib/format.ts';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Disclosure from '../../ui/Disclosure.svelte';
  import Empty from '../../ui/Empty.svelte';
  import List from '../../ui/List.svelte';
  import Time from '../../ui/Time.svelte';
  import { webhookCommands, webhookQueries } from './api.ts';
  import { DELIVERY_LOOKS } from './looks.ts';

  let { webhookId }: { webhookId: string } = $props();

  const query = createInfiniteQuery(() => webhookQueries.deliveries(webhookId));
  const redelivery = createAction((id: string) => webhookCommands.redeliver(webhookId, id), toasts.error);
</script>

<Card title="Deliveries" note="One that fails is tried again for two days. The log goes back 30 days." flush>
  <List {query}>
    {#snippet children(deliveries)}
      <ul>
        {#each deliveries as { id, alert, state, dueAt, attempts, createdAt } (id)}
          <Disclosure param="delivery" value={id}>
            {#snippet summary()}
              <span class="line">
                <span class="state"><Badge {...DELIVERY_LOOKS[state]} /></span>
                <span class="truncate">{alert?.message ?? 'A test'}</span>
                <span class="note wide-only">{plural(attempts.length, 'attempt')} · <Time value={createdAt} /></span>
              </span>
            {/snippet}
            {#if alert}<p>{alert.message}</p>{/if}
            <ol class="stack tight" aria-label="Attempts">
              {#each attempts as { at, durationMs, status, error }, index (index)}
                <li>
                  <span class="note"><Time value={at} /> · {formatDuration(durationMs)} ·</span>
                  {error ?? `It answered ${status}.`}
                </li>
              {/each}
              {#if dueAt}<li class="note">The next attempt is due <Time value={dueAt} />.</li>{/if}
            </ol>
            <div class="row"><Button icon={Send} onclick={() => redelivery.mutate(id)}>Send again</Button></div>
          </Disclosure>
        {/each}
      </ul>
    {/snippet}
    {#snippet empty()}<Empty icon={Send} title="Nothing sent yet">Send a test to see that it arrives.</Empty>{/snippet}
  </List>
</Card>

<style>
  .line {
    display: grid;
    flex: 1;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: var(--space-3);
  }
  .state {
    width: 5.5rem;
  }
  li {
    overflow-wrap: anywhere;
  }
</style>
