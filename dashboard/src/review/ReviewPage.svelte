<script lang="ts">
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatCount } from '../lib/format.ts';
  import { onShortcut } from '../lib/shortcuts.ts';
  import Button from '../ui/Button.svelte';
  import List from '../ui/List.svelte';
  import CaseColumn from './CaseColumn.svelte';
  import Column from './Column.svelte';
  import { keysOf, shortcutsOf } from './keys.ts';
  import NothingListed from './NothingListed.svelte';
  import NotQueued from './NotQueued.svelte';
  import { ReviewQueue } from './queue.svelte.ts';
  import QueueFilters from './QueueFilters.svelte';
  import QueueList from './QueueList.svelte';
  import ShortcutsDialog from './ShortcutsDialog.svelte';
  import Stepper from './Stepper.svelte';
  import TraceColumn from './TraceColumn.svelte';

  const queue = new ReviewQueue();
  let form: CaseColumn | undefined = $state();
  let helping = $state(false);
  let unfolded = $state(false);

  const filtered = $derived(!!router.params.group || Object.values(queue.filters).some(Boolean));
  const hrefOf = (view?: string): string =>
    links.review({ view, feature: router.params.feature, promptVersion: router.params.promptVersion });

  const groups = $derived(
    keysOf(
      queue,
      (key) => form?.press(key),
      () => (helping = true),
    ),
  );

  // Where the columns are stacked, the next trace would start out of sight.
  $effect(() => {
    if (queue.currentId) scrollTo({ top: 0 });
  });

  function choose(traceId: string): void {
    unfolded = false;
    queue.choose(traceId);
  }
</script>

<svelte:head><title>Review · Goldtrace</title></svelte:head>
<svelte:window onkeydown={onShortcut(shortcutsOf(groups))} />

<div class={['review', { working: queue.currentId ?? queue.missingId, unfolded }]}>
  <Column label="Queue">
    {#snippet header()}
      <div class="title">
        <h1>Review</h1>
        {#if queue.current}<span class="note">
            {queue.position.place} <span class="wide-only">{queue.position.unit}</span>
          </span>{/if}
      </div>
      {#if queue.current}<Stepper {queue} bind:unfolded />{/if}
      <span class="keys">
        <Button variant="ghost" shortcut="?" onclick={() => (helping = true)}>Keys</Button>
      </span>
    {/snippet}
    <div class="folding">
      <nav aria-label="Source">
        <a href={hrefOf()} aria-current={!queue.sampling}>Flagged</a>
        <a href={hrefOf('samples')} aria-current={queue.sampling}>Samples</a>
        {#if queue.cleared}<span class="note">{formatCount(queue.cleared)} done</span>{/if}
      </nav>
      {#if filtered || queue.entries.length}<QueueFilters sampling={queue.sampling} groupHref={queue.groupHref} />{/if}
      <div class="queue">
        {#snippet entries()}
          <QueueList entries={queue.entries} currentId={queue.currentId} onselect={choose} />
        {/snippet}
        <List query={queue.list} children={entries}>
          {#snippet empty()}
            {#if queue.current}{@render entries()}{:else}<NothingListed sampling={queue.sampling} {filtered} />{/if}
          {/snippet}
        </List>
      </div>
    </div>
  </Column>

  {#each queue.current ? [queue.current] : [] as entry (entry.traceId)}
    <TraceColumn {queue} {entry} />
    <CaseColumn bind:this={form} {queue} {entry} />
  {/each}
  {#if queue.missingId}<NotQueued {queue} traceId={queue.missingId} />{/if}
</div>

{#if helping}<ShortcutsDialog {groups} onclose={() => (helping = false)} />{/if}

<style>
  h1 {
    font-size: var(--text-lg);
  }
  .title {
    display: flex;
    align-items: baseline;
    gap: var(--space-2);
    white-space: nowrap;
  }
  .folding {
    display: contents;
  }
  nav span {
    align-self: center;
    margin-left: auto;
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
  @media (width < 72rem) {
    .keys,
    .working:not(.unfolded) .folding {
      display: none;
    }
    .working .queue {
      max-height: 60dvh;
    }
  }
  @media (width >= 72rem) {
    .working {
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(15rem, 2.35fr) minmax(0, 4.35fr) minmax(22rem, 3.3fr);
      height: 100dvh;
    }
  }
</style>
