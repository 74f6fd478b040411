<!-- @component Sessions or users, with the totals of the traces that match the filters. -->
<script lang="ts">
  import MessagesSquare from '@lucide/svelte/icons/messages-square';
  import Users from '@lucide/svelte/icons/users';
  import { createInfiniteQuery, keepPreviousData } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import type { Paged } from '../api/query-options.ts';
  import type { SessionSummary, UserSummary } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { revealed } from '../content/tokens.ts';
  import NoMatch from '../filters/NoMatch.svelte';
  import { formatCount, formatTotalCost } from '../lib/format.ts';
  import type { Params } from '../lib/url.ts';
  import Signals from '../traces/Signals.svelte';
  import Card from '../ui/Card.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Table from '../ui/Table.svelte';
  import Time from '../ui/Time.svelte';

  type Activity = SessionSummary | UserSummary;

  let { noun, filters }: { noun: 'session' | 'user'; filters: Params } = $props();

  const ofSessions = $derived(noun === 'session');
  const query = createInfiniteQuery(() => ({
    ...((ofSessions ? queries.sessions(filters) : queries.users(filters)) as Paged<Activity>),
    placeholderData: keepPreviousData,
  }));
</script>

<Card flush>
  <List {query}>
    {#snippet children(items)}
      <Table label={ofSessions ? 'Sessions' : 'Users'}>
        {#snippet head()}
          <th class="wide-only">Last active</th><th>{ofSessions ? 'Session' : 'User'}</th><th>Signals</th>
          <th class={['wide-only', { number: !ofSessions }]}>{ofSessions ? 'User' : 'Sessions'}</th>
          <th class="number">Traces</th><th class="wide-only number">Cost</th>
        {/snippet}
        {#each items as item, index (index)}
          <tr>
            <td class="wide-only muted"><Time value={item.lastAt} /></td>
            <td class="main">
              {#if 'sessionId' in item}
                <a class="row-link truncate" dir="auto" href={links.session(item.sessionId)}>{item.sessionId}</a>
                <span class="truncate muted" dir="auto">{revealed(item.inputPreview ?? '')}</span>
              {:else}
                <a class="row-link truncate" dir="auto" href={links.user(item.userId)}>{item.userId}</a>
              {/if}
            </td>
            <td class="signals"><Signals of={item} /></td>
            {#if 'sessionId' in item}
              <td class="wide-only">
                {#if item.userId}<a class="user truncate" dir="auto" href={links.user(item.userId)}>
                    {item.userId}
                  </a>{/if}
              </td>
            {:else}
              <td class="wide-only number">{formatCount(item.sessions)}</td>
            {/if}
            <td class="number">{formatCount(item.traces)}</td>
            <td class={['wide-only number', { muted: item.costUsd === null }]}>{formatTotalCost(item)}</td>
          </tr>
        {/each}
      </Table>
    {/snippet}
    {#snippet empty()}
      {#if Object.keys(filters).length}
        <NoMatch {noun} />
      {:else}
        <Empty icon={ofSessions ? MessagesSquare : Users} title="No {noun}s yet">
          Give your traces a <code>{noun}Id</code>, or over OTLP the attribute <code>{noun}.id</code>, and they are
          grouped here.
        </Empty>
      {/if}
    {/snippet}
  </List>
</Card>

<style>
  /* Above the link that covers the row. */
  .user {
    position: relative;
    max-width: 12rem;
  }
  @media (width < 48rem) {
    .signals {
      line-height: 1.8;
      white-space: normal;
    }
  }
</style>
