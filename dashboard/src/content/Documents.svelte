<!-- @component What a retrieval found, in the order that it gave. -->
<script lang="ts">
  import type { RetrievedDocument } from '../api/types.ts';
  import { links } from '../app/links.ts';
  import { isJsonObject, type JsonObject } from '../lib/json.ts';
  import Few from '../ui/Few.svelte';
  import Bubble from './Bubble.svelte';
  import Entries from './Entries.svelte';
  import Value from './Value.svelte';

  let { documents, ids }: { documents: RetrievedDocument[] | null; ids: string[] | null } = $props();

  const found = $derived(documents ?? ids?.map((id) => ({ id, content: null, score: null, metadata: null })));

  /** LangChain repeats the id and the score in the metadata. */
  const withoutRepeats = (metadata: JsonObject, id: string | null, score: number | null): JsonObject =>
    Object.fromEntries(Object.entries(metadata).filter(([key, value]) => value !== (key === 'score' ? score : id)));
</script>

{#if !found}
  <p class="note">No documents were recorded.</p>
{:else if !found.length}
  <p class="note">Nothing was found.</p>
{:else}
  <Few items={found} first={5} noun="document">
    {#snippet children({ id, content, score, metadata }, index)}
      <Bubble>
        <p>
          <span class="rank caption" title="Rank">{index + 1}</span>
          {#if id === null}
            <span class="note">No id</span>
          {:else}
            <a class="truncate" href={links.traces({ retrievedId: id })} title="Traces that retrieved this">
              <code>{id}</code>
            </a>
          {/if}
          {#if score !== null}<span class="score caption" title={String(score)}>
              Score {+score.toPrecision(3)}
            </span>{/if}
        </p>
        {#if content !== null}<Value value={content} lines={3} />{/if}
        {#if isJsonObject(metadata)}
          {const object = $derived(withoutRepeats(metadata, id, score))}
          {#if Object.keys(object).length}<Entries {object} lines={2} table />{/if}
        {:else if metadata !== null}
          <Value value={metadata} lines={2} />
        {/if}
      </Bubble>
    {/snippet}
  </Few>
{/if}

<style>
  p {
    display: flex;
    align-items: center;
    gap: var(--space-2);
  }
  .rank {
    flex: none;
    min-width: 1.25rem;
    border-radius: var(--radius-sm);
    background: var(--color-border);
    color: var(--color-text);
    text-align: center;
  }
  .score {
    flex: none;
    margin-left: auto;
    font-variant-numeric: tabular-nums;
  }
</style>
