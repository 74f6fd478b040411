<script lang="ts">
  import { createInfiniteQuery } from '@tanstack/svelte-query';
  import type { DevCase } from '../api/types.ts';
  import Dialog from '../ui/Dialog.svelte';
  import List from '../ui/List.svelte';
  import Pane from '../ui/Pane.svelte';
  import Time from '../ui/Time.svelte';
  import { caseQueries } from './api.ts';
  import CaseChanges from './CaseChanges.svelte';

  let { dataset, caseId, onclose }: { dataset: string; caseId: string; onclose: () => void } = $props();

  const query = createInfiniteQuery(() => caseQueries.history(dataset, caseId));

  function actOf({ sourceTraceId }: DevCase, older: DevCase | undefined): string {
    if (older) return older.archivedAt ? 'Restored' : 'Edited';
    if (query.hasNextPage) return 'Saved';
    return sourceTraceId ? 'Added from a trace' : 'Added';
  }
</script>

{#snippet heading(act: string, author: string | null, time: string)}
  <p><strong>{act}</strong> <span class="muted">by <bdi>{author}</bdi>, <Time value={time} /></span></p>
{/snippet}

<Dialog title="History of {caseId}" variant="sheet" {onclose}>
  <Pane>
    <List {query}>
      {#snippet children(versions)}
        <ol>
          {#each versions as version, index (version.revision)}
            {const older = $derived(versions[index + 1])}
            {#if version.archivedAt}<li>{@render heading('Archived', version.archivedBy, version.archivedAt)}</li>{/if}
            <li class="stack tight">
              <div class="row apart">
                {@render heading(actOf(version, older), version.author, version.updatedAt)}
                <span class="caption">Revision {version.revision}</span>
              </div>
              {#if older}<CaseChanges {older} newer={version} />{/if}
            </li>
          {/each}
        </ol>
      {/snippet}
      {#snippet empty()}<p class="muted">This case has no versions.</p>{/snippet}
    </List>
  </Pane>
</Dialog>

<style>
  li + li {
    margin-top: var(--space-4);
    padding-top: var(--space-4);
    border-top: var(--border);
  }
</style>
