<!-- @component On a narrow screen the queue is folded away, and this takes its place. -->
<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import ListIcon from '@lucide/svelte/icons/list';
  import { session } from '../app/session.svelte.ts';
  import Button from '../ui/Button.svelte';
  import type { ReviewQueue } from './queue.svelte.ts';

  let { queue, unfolded = $bindable() }: { queue: ReviewQueue; unfolded: boolean } = $props();
</script>

<div>
  <Button icon={ListIcon} label="Show the queue" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)} />
  <Button icon={ChevronLeft} label="Previous trace" disabled={!queue.neighbour(-1)} onclick={() => queue.move(-1)} />
  <Button icon={ChevronRight} label="Next trace" disabled={!queue.neighbour(1)} onclick={() => queue.move(1)} />
  {#if session.can('edit')}
    <Button aria-label="Dismiss this trace" onclick={() => queue.dismiss(false)}>Dismiss</Button>
  {/if}
</div>

<style>
  div {
    display: flex;
    gap: var(--space-1);
  }
  @media (width >= 72rem) {
    div {
      display: none;
    }
  }
</style>
