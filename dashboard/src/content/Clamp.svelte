<!-- @component Holds content to a few lines until all of it is asked for. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    lines: number;
    /** The content leaves some of itself out until it is expanded. */
    partial?: boolean;
    children: Snippet<[expanded: boolean]>;
  }

  let { lines, partial = false, children }: Props = $props();
  let frame: HTMLElement;
  let expanded = $state(false);
  let frameHeight = $state(0);
  let contentHeight = $state(0);

  const clamped = $derived(!expanded && (partial || contentHeight > frameHeight + 1));

  function revealFocused({ target }: FocusEvent): void {
    if ((target as Element).getBoundingClientRect().top > frame.getBoundingClientRect().bottom) expanded = true;
  }
</script>

<div>
  <div
    class={['frame', { clamped }]}
    style:max-height={expanded ? undefined : `${lines}lh`}
    bind:this={frame}
    bind:offsetHeight={frameHeight}
    onfocusin={revealFocused}
  >
    <div bind:offsetHeight={contentHeight}>{@render children(expanded)}</div>
  </div>
  {#if clamped || expanded}
    <button class="text-button" type="button" aria-expanded={expanded} onclick={() => (expanded = !expanded)}>
      {expanded ? 'Show less' : 'Show all'}
    </button>
  {/if}
</div>

<style>
  .frame {
    overflow: clip;
  }
  .clamped {
    mask-image: linear-gradient(to top, transparent, black 1.5lh);
  }
  button {
    margin-top: var(--space-1);
  }
</style>
