<script lang="ts">
  import User from '@lucide/svelte/icons/user';
  import { createInfiniteQuery, createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import NoMatch from '../filters/NoMatch.svelte';
  import { formatTime } from '../lib/format.ts';
  import Feedback from '../traces/Feedback.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import Facts from '../ui/Facts.svelte';
  import List from '../ui/List.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import { turnsOf } from './api.ts';
  import { totalsOf } from './facts.ts';
  import Turn from './Turn.svelte';

  let { id: sessionId }: { id: string } = $props();

  const query = createQuery(() => queries.session(sessionId));
  const traces = createInfiniteQuery(() => turnsOf(sessionId));
  const scores = createQuery(() => queries.sessionFeedback(sessionId));
</script>

<Page
  title={sessionId}
  lead={query.data && `Started ${formatTime(query.data.firstAt)}.`}
  parent={{ label: 'Sessions', href: links.sessions() }}
>
  {#snippet actions()}
    {#if query.data?.userId}
      <Button icon={User} href={links.user(query.data.userId)}><bdi class="truncate">{query.data.userId}</bdi></Button>
    {/if}
  {/snippet}
  <Loaded {query}>
    {#snippet children(totals)}
      <Facts variant="figures" facts={totalsOf(totals, { sessionId })} />
      {#if scores.data?.length || scores.error}
        <Card title="Feedback on the session">
          <Loaded query={scores}>{#snippet children(events)}<Feedback {events} />{/snippet}</Loaded>
        </Card>
      {/if}
      <Card title="Conversation" flush>
        <List query={traces} reversed>
          {#snippet children(turns)}
            <ol>
              {#each turns as trace (trace.traceId)}<Turn {trace} />{/each}
            </ol>
          {/snippet}
          {#snippet empty()}<NoMatch noun="trace" />{/snippet}
        </List>
      </Card>
    {/snippet}
  </Loaded>
</Page>

<style>
  bdi {
    max-width: 16rem;
  }
</style>
