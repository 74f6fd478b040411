<!-- @component The tree and its waterfall. Only the rows in view are drawn, so their height is fixed. -->
<script lang="ts">
  import ChevronsDownUp from '@lucide/svelte/icons/chevrons-down-up';
  import ChevronsUpDown from '@lucide/svelte/icons/chevrons-up-down';
  import type { TraceDetail } from '../api/types.ts';
  import { onShortcut } from '../lib/shortcuts.ts';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import SpanLine from './SpanLine.svelte';
  import { Tree } from './tree.svelte.ts';

  const ROW_PX = 46;
  const SPARE_ROWS = 8;

  let { trace }: { trace: TraceDetail } = $props();
  const id = $props.id();
  let frame: HTMLElement;
  let scrollTop = $state(0);
  let height = $state(0);

  const tree = new Tree(() => trace.spans);
  const first = $derived(Math.floor(scrollTop / ROW_PX) - SPARE_ROWS);
  const last = $derived(Math.ceil((scrollTop + height) / ROW_PX) + SPARE_ROWS);
  // The selected row stays, for screen readers.
  const drawn = $derived(
    tree.visible.flatMap((row, index) =>
      (index >= first && index <= last) || index === tree.index ? { row, index } : [],
    ),
  );

  $effect(() => {
    const top = tree.index * ROW_PX;
    frame.scrollTop = Math.min(top, Math.max(frame.scrollTop, top + ROW_PX - frame.clientHeight));
  });

  function press(key: string, held = false): boolean {
    const row = tree.press(key);
    if (row && held) tree.selectedId = row.id;
    else if (row) tree.select(row.id);
    return !!row;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || !press(event.key, event.repeat)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  const enter = (key: string) => (): void => {
    frame.focus();
    press(key);
  };
  const settle = (): void => tree.select(tree.selectedId);
</script>

<svelte:window
  onkeydown={onShortcut([
    { key: 'j', description: 'Next span', run: enter('j') },
    { key: 'k', description: 'Previous span', run: enter('k') },
  ])}
/>

<Card title="Spans" flush>
  {#snippet actions()}
    {#if tree.rows.some(({ descendants }) => descendants)}
      <span class="action">
        <Button
          variant="ghost"
          icon={tree.allFolded ? ChevronsUpDown : ChevronsDownUp}
          onclick={() => tree.toggleAll()}
        >
          {tree.allFolded ? 'Expand all' : 'Collapse all'}
        </Button>
      </span>
    {/if}
  {/snippet}
  <div
    class="frame"
    role="tree"
    tabindex="0"
    aria-label="Spans"
    aria-activedescendant="{id}-{tree.index}"
    bind:this={frame}
    bind:clientHeight={height}
    onscroll={() => (scrollTop = frame.scrollTop)}
    {onkeydown}
    onkeyup={settle}
  >
    <div class="rows" style:height="{tree.visible.length * ROW_PX}px">
      {#each drawn as { row, index } (row.id)}
        <div class="place" style:top="{index * ROW_PX}px" style:height="{ROW_PX}px">
          <SpanLine id="{id}-{index}" {row} {tree} {trace} />
        </div>
      {/each}
    </div>
  </div>
</Card>

<style>
  /* The header stays as tall as that of the card beside it. */
  .action {
    margin: calc(-1 * var(--space-2));
  }
  .frame {
    max-height: max(18rem, 100dvh - 18rem);
    overflow-y: auto;
    outline: none;
  }
  .frame:focus-visible :global([aria-selected='true']) {
    outline: 2px solid var(--color-focus);
    outline-offset: -2px;
  }
  .rows {
    position: relative;
  }
  .place {
    position: absolute;
    inset-inline: 0;
  }
  @media (width < 72rem) {
    .frame {
      max-height: 20rem;
    }
  }
</style>
