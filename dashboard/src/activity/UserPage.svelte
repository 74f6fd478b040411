<script lang="ts">
  import { createInfiniteQuery, createQuery } from '@tanstack/svelte-query';
  import { commands } from '../api/commands.ts';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatCount, formatTime } from '../lib/format.ts';
  import Erase from '../traces/Erase.svelte';
  import TraceList from '../traces/TraceList.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import Tabs from '../ui/Tabs.svelte';
  import ActivityList from './ActivityList.svelte';
  import { totalsOf } from './facts.ts';

  let { id: userId }: { id: string } = $props();

  const query = createQuery(() => queries.user(userId));
  const traces = createInfiniteQuery(() => queries.traces({ userId }));
  const lead = $derived(
    query.data && `First seen ${formatTime(query.data.firstAt)}, and last ${formatTime(query.data.lastAt)}.`,
  );
</script>

<Page title={userId} {lead} parent={{ label: 'Users', href: links.users() }}>
  {#snippet actions()}
    <!-- Also for someone who has no trace, since they may have given feedback. -->
    <Erase noun="user" erase={() => commands.eraseUser(userId)} next={links.users()}>
      This deletes every trace that names <strong><bdi>{userId}</bdi></strong>, the feedback on those traces and their
      sessions, and all feedback that this user gave. Later traces with this user id are not stored.
    </Erase>
  {/snippet}
  <Loaded {query}>
    {#snippet children(user)}
      <Facts variant="figures" facts={totalsOf(user, { userId })} />
      {#if user.sessions}
        <Tabs
          label="View"
          param="view"
          options={[
            { value: '', label: `Sessions (${formatCount(user.sessions)})` },
            { value: 'traces', label: `Traces (${formatCount(user.traces)})` },
          ]}
        />
      {/if}
      {#if user.sessions && router.params.view !== 'traces'}
        <ActivityList noun="session" filters={{ userId }} />
      {:else}
        <TraceList query={traces} filters={{ userId }} />
      {/if}
    {/snippet}
  </Loaded>
</Page>
