<!-- @component Takes the drafts to a dev case. -->
<script lang="ts">
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { caseQueries } from '../cases/api.ts';
  import CaseLine from '../cases/CaseLine.svelte';
  import { previewOf } from '../cases/preview.ts';
  import { createSettled } from '../lib/settled.svelte.ts';
  import { DatasetChoice } from '../runs/form/choices.svelte.ts';
  import DatasetField from '../runs/form/DatasetField.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import List from '../ui/List.svelte';
  import Pane from '../ui/Pane.svelte';
  import TextField from '../ui/TextField.svelte';
  import type { Bench } from './bench.svelte.ts';

  let { bench, dataset, onclose }: { bench: Bench; dataset?: string; onclose: () => void } = $props();
  let phrase = $state('');

  const choice = new DatasetChoice(untrack(() => dataset));
  const q = createSettled(() => phrase.trim());
  const query = createInfiniteQuery(() => ({
    ...caseQueries.list(choice.name, { q: q.current }),
    enabled: !!choice.name,
  }));

  function choose(id: string): void {
    const { prompt, version, run } = router.params;
    const next = { dataset: choice.name, case: id, run, prompt, version };
    bench.carryTo(next);
    onclose();
    router.go(links.playground(next));
  }
</script>

<Dialog title="Try the drafts on a dev case" variant="sheet" {onclose}>
  <Pane>
    <div class="columns fields">
      <DatasetField {choice} />
      {#if choice.name}<TextField label="Search" type="search" bind:value={phrase} />{/if}
    </div>
    {#if choice.name}
      <List {query}>
        {#snippet children(cases)}
          <ul>
            {#each cases as { id, input, tags } (id)}
              <li>
                <button onclick={() => choose(id)}>
                  <CaseLine caseId={id} preview={previewOf(input)} {tags} />
                </button>
              </li>
            {/each}
          </ul>
        {/snippet}
        {#snippet empty()}<p class="note">No dev case was found. Try other words, or another dataset.</p>{/snippet}
      </List>
    {/if}
  </Pane>
</Dialog>

<style>
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    width: 100%;
    padding: var(--space-2);
    border-radius: var(--radius-md);
  }
  button:hover {
    background: var(--color-hover);
  }
</style>
