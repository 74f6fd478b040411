<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { DevCase } from '../api/types.ts';
  import { session } from '../app/session.svelte.ts';
  import CaseLine from '../cases/CaseLine.svelte';
  import CaseView from '../cases/CaseView.svelte';
  import { describeExpectations } from '../cases/changes.ts';
  import { previewOf } from '../cases/preview.ts';
  import { formatCount } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import BulkActions from './BulkActions.svelte';

  let { dataset, cases }: { dataset: string; cases: DevCase[] } = $props();

  const picked = new SvelteSet<string>();
  // Known here at once, so that the list need not be read again under the reader.
  const justRead = new SvelteSet<string>();

  const selected = $derived(cases.filter(({ id }) => picked.has(id)));
  const pick = (id: string, on: boolean): void => void (on ? picked.add(id) : picked.delete(id));
</script>

{#if session.can('edit')}
  <div class="bar row apart">
    <label>
      <input
        type="checkbox"
        indeterminate={selected.length > 0 && selected.length < cases.length}
        bind:checked={() => selected.length === cases.length, (on) => cases.forEach(({ id }) => pick(id, on))}
      />
      {selected.length ? `${formatCount(selected.length)} selected` : `Select the ${formatCount(cases.length)} shown`}
    </label>
    {#if selected.length}<BulkActions {dataset} cases={selected} ondone={() => picked.clear()} />{/if}
  </div>
{/if}
{#each cases as devCase (devCase.id)}
  {const { id, input, tags, weight, expect, readBy, archivedAt } = $derived(devCase)}
  {const checks = $derived(describeExpectations(expect).map(({ label }) => label))}
  <div class={['case', { pickable: session.can('edit') }]}>
    {#if session.can('edit')}
      <input type="checkbox" aria-label="Select {id}" bind:checked={() => picked.has(id), (on) => pick(id, on)} />
    {/if}
    <ul>
      <Disclosure param="case" value={id}>
        {#snippet summary()}
          <CaseLine caseId={id} preview={previewOf(input)} {tags} />
          {#if checks.length}<span class="muted">{checks.join(', ')}</span>{:else}<Badge
              label="No expectation"
              tone="warning"
            />{/if}
          {#if weight !== 1}<Badge label="Weight {weight}" />{/if}
          {#if archivedAt}<Badge label="Archived" />{:else if !readBy && !justRead.has(id)}<Badge
              label="Unread"
              tone="info"
            />{/if}
        {/snippet}
        <CaseView {dataset} {devCase} onread={() => justRead.add(id)} />
      </Disclosure>
    </ul>
  </div>
{/each}

<style>
  .bar {
    min-height: calc(var(--control-height) + var(--space-3));
    padding: var(--space-1) var(--space-4);
    border-top: var(--border);
    background: var(--color-sunken);
  }
  label {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    color: var(--color-text-muted);
    font-size: var(--text-sm);
  }
  .case {
    position: relative;
    border-top: var(--border);
    content-visibility: auto;
    contain-intrinsic-size: auto 3.75rem;
  }
  .case > input {
    position: absolute;
    top: 1.15rem;
    left: var(--space-4);
  }
  .pickable > ul > :global(li > button) {
    padding-left: 2.6rem;
  }
</style>
