<script lang="ts">
  import CircleX from '@lucide/svelte/icons/circle-x';
  import { router } from '../../app/router.svelte.ts';
  import CaseLine from '../../cases/CaseLine.svelte';
  import { formatCount, formatRate } from '../../lib/format.ts';
  import Badge from '../../ui/Badge.svelte';
  import Card from '../../ui/Card.svelte';
  import Disclosure from '../../ui/Disclosure.svelte';
  import type { Look } from '../../ui/types.ts';
  import type { DrawSource } from '../api.ts';
  import Capped from '../Capped.svelte';
  import { FELL, ROSE } from '../looks.ts';
  import type { MovedCase, Sides } from '../types.ts';
  import SideBySide from './SideBySide.svelte';

  type Moved = MovedCase & { broken?: boolean };

  interface Props {
    title: string;
    dataset: string;
    moved: Moved[];
    /** Where the list is only the start of them. */
    count?: number;
    sources: Sides<DrawSource>;
    titles: Sides<string>;
    /** Holds the open case in the URL. */
    param?: string;
  }

  let { title, dataset, moved, count = moved.length, sources, titles, param = 'case' }: Props = $props();

  const openIndex = $derived(moved.findIndex(({ caseId }) => caseId === router.params[param]));
  const order = $derived(count > moved.length ? `Lists ${formatCount(moved.length)} of ${formatCount(count)}.` : '');

  function lookOf({ broken, baselinePassRate, candidatePassRate }: Moved): Look {
    if (broken) return { label: 'Broken', tone: 'danger', icon: CircleX };
    return candidatePassRate < baselinePassRate ? FELL : ROSE;
  }
</script>

<Card
  {title}
  note={moved.length
    ? `${order} Open one to compare the answers.${moved.some(({ broken }) => broken) ? ' A broken case blocks the release. One that only fell may be noise.' : ''}`
    : undefined}
  flush
>
  <Capped items={moved} first={Math.max(10, openIndex + 1)}>
    {#snippet children(shown)}
      <ul>
        {#each shown as item (item.caseId)}
          <Disclosure {param} value={item.caseId}>
            {#snippet summary()}
              <CaseLine caseId={item.caseId} preview={item.inputPreview} tags={item.tags} />
              <span class="muted">
                Passed {formatRate(item.baselinePassRate)}, now {formatRate(item.candidatePassRate)}
              </span>
              <span class="outcome"><Badge {...lookOf(item)} /></span>
            {/snippet}
            <SideBySide {item} {dataset} {sources} {titles} />
          </Disclosure>
        {:else}
          <li class="note">Every case that was compared scored the same on both sides.</li>
        {/each}
      </ul>
    {/snippet}
  </Capped>
</Card>

<style>
  .outcome {
    min-width: 4.5rem;
  }
  li {
    padding: var(--space-4);
  }
</style>
