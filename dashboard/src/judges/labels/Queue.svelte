<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import X from '@lucide/svelte/icons/x';
  import { untrack } from 'svelte';
  import { links } from '../../app/links.ts';
  import Text from '../../content/Text.svelte';
  import { onShortcut, type Shortcut } from '../../lib/shortcuts.ts';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Empty from '../../ui/Empty.svelte';
  import Labelled from '../../ui/Labelled.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import TextField from '../../ui/TextField.svelte';
  import Material from '../Material.svelte';
  import type { QueueRequest } from './api.ts';
  import LastAnswer from './LastAnswer.svelte';
  import { LabelQueue } from './queue.svelte.ts';
  import Tally from './Tally.svelte';

  const WHEN_EMPTY: Record<QueueRequest['source'], string> = {
    any: 'Outputs arrive here once this judge has graded them, in a dev run or in production.',
    runs: 'Outputs arrive here once this judge has graded them in a dev run.',
    production: 'Outputs arrive here once a monitor has had this judge grade them.',
    'second-opinion': 'No output has exactly one label from someone else.',
  };

  let { request }: { request: QueueRequest } = $props();
  let bar: HTMLElement;

  const queue = new LabelQueue(untrack(() => request));
  void queue.next();

  const disabled = $derived(!queue.item);
  const shortcuts: Shortcut[] = [
    { key: 'p', description: 'Pass', run: () => queue.give('pass') },
    { key: 'f', description: 'Fail', run: () => queue.give('fail') },
    { key: 's', description: 'Skip', run: () => queue.give('skip') },
    { key: 'c', description: 'Comment', run: () => bar.querySelector('input')?.focus() },
    { key: 'u', description: 'Correct the last label', run: () => queue.toggleCorrection() },
  ];

  function leaveOnEnter({ key, isComposing, currentTarget }: KeyboardEvent & { currentTarget: HTMLElement }): void {
    if (key === 'Enter' && !isComposing) currentTarget.blur();
  }

  // After a long output, the next one would start out of sight.
  $effect(() => {
    if (queue.item) scrollTo({ top: 0 });
  });
</script>

<svelte:window onkeydown={onShortcut(shortcuts)} />

<Tally {request} answered={queue.answered} />
<Card
  title={queue.correcting ? 'Correct your last label' : 'Does the output meet the criterion?'}
  note={queue.correcting && queue.last?.verdict
    ? "You have seen the judge's verdict, so a change is recorded and shown beside its agreement."
    : undefined}
>
  <div class="offer stack">
    <Loaded query={{ data: queue.item, error: queue.error, refetch: queue.next }}>
      {#snippet children(item)}
        {#if item}
          {#key item.id}
            <Labelled label="Criterion"><div class="criterion"><Text text={item.criterion} /></div></Labelled>
            <Material {item} lines={20} />
          {/key}
        {:else}
          <Empty icon={CircleCheck} title="Nothing left to label">
            {request.runId ? 'No output of this run waits for a label.' : WHEN_EMPTY[request.source]}
            {#snippet action()}
              {#if request.runId}<Button href={links.run(request.runId)}>See the run's results</Button>
              {:else}
                <Button href={links.judge(request.judge ?? '')}>See its agreement</Button>
                <Button href={links.runs()}>Open runs</Button>
              {/if}
            {/snippet}
          </Empty>
        {/if}
      {/snippet}
    </Loaded>
  </div>
</Card>
<div class="bar row" hidden={queue.item === null} bind:this={bar}>
  <div class="comment">
    <TextField
      label="Comment"
      hideLabel
      placeholder="Comment (C, then Enter)"
      maxlength={20_000}
      onkeydown={leaveOnEnter}
      {disabled}
      bind:value={queue.comment}
    />
  </div>
  <Button icon={Check} shortcut="P" {disabled} onclick={() => queue.give('pass')}>Pass</Button>
  <Button icon={X} shortcut="F" {disabled} onclick={() => queue.give('fail')}>Fail</Button>
  <Button variant="ghost" shortcut="S" {disabled} onclick={() => queue.give('skip')}>Skip</Button>
</div>
<div role="status" aria-label="Last label">
  {#if queue.last}<LastAnswer {queue} last={queue.last} />{/if}
</div>

<style>
  .offer {
    min-height: 16rem;
  }
  .criterion {
    font-size: var(--text-lg);
    font-weight: var(--weight-medium);
  }
  .bar {
    position: sticky;
    bottom: var(--space-4);
    padding: var(--space-2);
    border: var(--border);
    border-radius: var(--radius-lg);
    background: var(--color-surface);
    box-shadow: var(--shadow-control);
  }
  .bar[hidden] {
    display: none;
  }
  .comment {
    flex: 1 1 18rem;
  }
</style>
