<script lang="ts">
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import { onShortcut, type Shortcut } from '../lib/shortcuts.ts';
  import Button from '../ui/Button.svelte';
  import List from '../ui/List.svelte';
  import CaseColumn from './CaseColumn.svelte';
  import Column from './Column.svelte';
  import NothingListed from './NothingListed.svelte';
  import { ReviewQueue } from './queue.svelte.ts';
  import QueueFilters from './QueueFilters.svelte';
  import QueueList from './QueueList.svelte';
  import ShortcutsDialog from './ShortcutsDialog.svelte';
  import TraceColumn from './TraceColumn.svelte';

  const queue = new ReviewQueue();
  let form: CaseColumn | undefined = $state();
  let helping = $state(false);

  const filtered = $derived(!!router.params.group || Object.values(queue.filters).some(Boolean));
  const hrefOf = (view?: string): string =>
    router.href('/review', { view, feature: router.params.feature, promptVersion: router.params.promptVersion });

  const editing: Shortcut[] = [
    { key: 'e', description: 'Write the expectations', run: () => form?.focus() },
    { key: 'p', description: 'Promote to a case', run: () => form?.submit() },
    { key: 'd', description: 'Dismiss', run: () => queue.dismiss(false) },
    { key: 'a', description: 'Dismiss all of the group', run: () => queue.dismiss(true) },
    { key: 'u', description: 'Undo the last promotion or dismissal', run: queue.undo },
  ];
  const shortcuts: Shortcut[] = [
    { key: 'j', description: 'Next trace', run: () => queue.move(1), repeats: true },
    { key: 'k', description: 'Previous trace', run: () => queue.move(-1), repeats: true },
    {
      key: 'o',
      description: 'Open the whole trace',
      run: () => queue.currentId && router.go(links.trace(queue.currentId)),
    },
    ...(session.can('edit') ? editing : []),
    { key: '?', description: 'List these keys', run: () => (helping = true) },
  ];
</script>

<svelte:head><title>Review · Goldtrace</title></svelte:head>
<svelte:window onkeydown={onShortcut(shortcuts)} />

<div class={['review', { working: queue.currentId }]}>
  <Column label="Queue">
    {#snippet header()}
      <h1>Review</h1>
      <span class="wide-only">
        <Button variant="ghost" icon={Keyboard} shortcut="?" onclick={() => (helping = true)}>Keys</Button>
      </span>
    {/snippet}
    <nav aria-label="Source">
      <a href={hrefOf()} aria-current={!queue.sampling}>Flagged</a>
      <a href={hrefOf('samples')} aria-current={queue.sampling}>Samples</a>
    </nav>
    {#if filtered || queue.entries.length}<QueueFilters sampling={queue.sampling} />{/if}
    <div class="queue">
      {#snippet entries()}
        <QueueList entries={queue.entries} currentId={queue.currentId} onselect={(id) => queue.choose(id)} />
      {/snippet}
      <List query={queue.list} children={entries}>
        {#snippet empty()}
          {#if queue.current}{@render entries()}{:else}<NothingListed sampling={queue.sampling} {filtered} />{/if}
        {/snippet}
      </List>
    </div>
  </Column>

  {#each queue.current ? [queue.current] : [] as entry (entry.traceId)}
    <TraceColumn traceId={entry.traceId} failedChecks={'failedChecks' in entry ? entry.failedChecks : []} />
    <CaseColumn bind:this={form} {queue} {entry} />
  {/each}
</div>

{#if helping}<ShortcutsDialog {shortcuts} onclose={() => (helping = false)} />{/if}

<style>
  h1 {
    font-size: var(--text-lg);
  }
  nav {
    display: flex;
    flex: none;
    gap: var(--space-4);
    padding-inline: var(--space-4);
    border-bottom: var(--border);
  }
  nav a {
    padding-block: var(--space-2);
    color: var(--color-text-muted);
    font-size: var(--text-sm);
    font-weight: var(--weight-medium);
    text-decoration: none;
  }
  nav a[aria-current='true'] {
    box-shadow: 0 2px var(--color-accent);
    color: var(--color-text);
  }
  .queue {
    overflow-y: auto;
  }
  .working .queue {
    max-height: 14rem;
  }
  @media (width >= 72rem) {
    .working {
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(14rem, 2.3fr) minmax(0, 4.5fr) minmax(21rem, 3.2fr);
      height: 100dvh;
    }
    .working .queue {
      max-height: none;
    }
  }
</style>
