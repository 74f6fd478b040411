<script lang="ts">
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import Keyboard from '@lucide/svelte/icons/keyboard';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import { onShortcut, type Shortcut } from '../lib/shortcuts.ts';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import List from '../ui/List.svelte';
  import Column from './Column.svelte';
  import PromoteForm from './PromoteForm.svelte';
  import { ReviewQueue } from './queue.svelte.ts';
  import QueueList from './QueueList.svelte';
  import ShortcutsDialog from './ShortcutsDialog.svelte';
  import TraceColumn from './TraceColumn.svelte';

  const queue = new ReviewQueue();
  let form: PromoteForm | undefined = $state();
  let helping = $state(false);

  const editing: Shortcut[] = [
    { key: 'e', description: 'Write the expectations', run: () => form?.focus() },
    { key: 'p', description: 'Promote to a case', run: () => form?.submit() },
    { key: 'd', description: 'Dismiss', run: queue.dismiss },
    { key: 'u', description: 'Undo the last dismissal', run: queue.undo },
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
    <div class="queue">
      <List query={queue.list}>
        {#snippet children(items)}<QueueList
            {items}
            currentId={queue.currentId}
            onselect={(id) => queue.select(id)}
          />{/snippet}
        {#snippet empty()}
          <Empty icon={CheckCheck} title="Nothing to review">
            A trace arrives here when a user gives it a thumbs-down. You can also promote any trace from its own page,
            or run the cases that you have.
            {#snippet action()}
              <Button href={links.traces()}>Browse traces</Button>
              <Button href={links.datasets()}>Open datasets</Button>
            {/snippet}
          </Empty>
        {/snippet}
      </List>
    </div>
  </Column>

  {#each queue.currentId ? [queue.currentId] : [] as traceId (traceId)}
    <TraceColumn {traceId} />
    <Column label="Case" raised>
      {#snippet header()}<h2>What would a good answer do?</h2>{/snippet}
      {#if session.can('edit')}
        <PromoteForm bind:this={form} {traceId} onpromoted={(id) => queue.remove(id)}>
          {#snippet alternative()}<Button shortcut="D" onclick={queue.dismiss}>Dismiss</Button>{/snippet}
        </PromoteForm>
      {:else}
        <p class="note">You can read the queue. Promoting and dismissing need the reviewer role.</p>
      {/if}
    </Column>
  {/each}
</div>

{#if helping}<ShortcutsDialog {shortcuts} onclose={() => (helping = false)} />{/if}

<style>
  h1 {
    font-size: var(--text-lg);
  }
  p {
    padding: var(--space-4);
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
