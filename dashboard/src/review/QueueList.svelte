<script lang="ts">
  import Layers from '@lucide/svelte/icons/layers';
  import UserRound from '@lucide/svelte/icons/user-round';
  import { router } from '../app/router.svelte.ts';
  import { formatCount } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Time from '../ui/Time.svelte';
  import type { Entry } from './api.ts';
  import { faultOf, labelsOf } from './labels.ts';

  interface Props {
    entries: Entry[];
    currentId: string | undefined;
    onselect: (traceId: string) => void;
  }

  let { entries, currentId, onselect }: Props = $props();

  const reveal = (element: HTMLElement): void => element.scrollIntoView({ block: 'nearest' });
</script>

<ul>
  {#each entries as item (item.traceId)}
    {const current = $derived(item.traceId === currentId)}
    {const alike = $derived('similar' in item ? item.similar : router.params.group ? 1 : item.groupSize)}
    <li>
      <!-- Only the current item is a tab stop, so that Tab leads on to the trace. J and K move within the list. -->
      <button
        aria-current={current}
        tabindex={current ? 0 : -1}
        onclick={() => onselect(item.traceId)}
        {@attach current && reveal}
      >
        <span class="preview" dir="auto">
          {(alike > 1 && faultOf(item)) || item.inputPreview || item.name}
        </span>
        <span class="labels">
          {#each labelsOf(item) as label (label.label)}<Badge {...label} />{/each}
          {#if alike > 1}<Badge label="{formatCount(alike)} alike" icon={Layers} />{/if}
          {#if item.claimedBy}<Badge label={item.claimedBy.replace(/ <.*>$/, '')} tone="info" icon={UserRound} />{/if}
        </span>
        <span class="about muted">
          <span class="truncate" dir="auto">{item.promptVersion ?? item.feature}</span>
          <Time value={item.timestamp} />
        </span>
      </button>
    </li>
  {/each}
</ul>

<style>
  li {
    content-visibility: auto;
    contain-intrinsic-size: auto 6.5rem;
  }
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
    width: 100%;
    padding: var(--space-3) var(--space-4);
    border-bottom: var(--border);
    outline-offset: -2px;
    font-size: var(--text-sm);
    text-align: start;
  }
  button:hover {
    background: var(--color-hover);
  }
  button[aria-current='true'] {
    background: var(--color-accent-soft);
    box-shadow: inset 3px 0 var(--color-accent);
  }
  .preview {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .labels {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
  }
  .about {
    display: flex;
    justify-content: space-between;
    gap: var(--space-2);
    font-size: var(--text-xs);
    white-space: nowrap;
  }
</style>
