<!-- @component Expectations that would have caught this answer. Each goes into the form, or out again, in one press. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Plus from '@lucide/svelte/icons/plus';
  import { describeExpectations } from '../cases/changes.ts';
  import { type ExpectationTexts, splitList } from '../cases/expectations.ts';
  import type { Suggestion } from './api.ts';

  const SOURCES: Record<Suggestion['from'], string> = { 'failed-check': 'failed checks', edit: "the user's edit" };

  interface Props {
    suggestions: Suggestion[];
    texts: ExpectationTexts;
    keyed: boolean;
  }

  let { suggestions, texts = $bindable(), keyed }: Props = $props();

  const offers = $derived(
    suggestions.flatMap(({ expect }) =>
      Object.entries(expect).map(([field, value]) => {
        const name = field as keyof ExpectationTexts;
        const lines = splitList([value].flat().join('\n'), '\n');
        const present = splitList(texts[name], '\n');
        const taken = lines.every((line) => present.includes(line));
        const others = Array.isArray(value) ? present.filter((line) => !lines.includes(line)) : [];
        return { name, lines, others, taken, ...describeExpectations(expect)[0] };
      }),
    ),
  );
  const sources = $derived([...new Set(suggestions.map(({ from }) => SOURCES[from]))].join(' and '));
  const hasAll = $derived(offers.every(({ taken }) => taken));

  function set(index: number, take: boolean): void {
    const offer = offers[index];
    if (offer && offer.taken !== take) texts[offer.name] = [...offer.others, ...(take ? offer.lines : [])].join('\n');
  }

  function toggleAll(): void {
    const take = !hasAll;
    for (const index of suggestions.keys()) set(index, take);
  }
</script>

{#if offers.length}
  <div class="stack tight" role="group" aria-label="Suggestions">
    <div class="row apart">
      <h3 class="caption">Suggested from {sources}</h3>
      <button type="button" class="text-button" data-key="s" onclick={toggleAll}>
        {hasAll ? 'Remove all' : 'Add all'}
        {#if keyed}<kbd class="wide-only" aria-hidden="true">S</kbd>{/if}
      </button>
    </div>
    <div class="offers">
      {#each offers as { label, value, taken }, index (index)}
        <button
          type="button"
          aria-pressed={taken}
          data-key={index + 1}
          title={value}
          onclick={() => set(index, !taken)}
        >
          {#if taken}<Check size={13} />{:else}<Plus size={13} />{/if}
          <span class="truncate">{label} <strong><bdi>{value}</bdi></strong></span>
          {#if keyed}<kbd class="wide-only" aria-hidden="true">{index + 1}</kbd>{/if}
        </button>
      {/each}
    </div>
  </div>
{/if}

<style>
  .offers {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
  }
  .offers button {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    max-width: 100%;
    padding: var(--space-1) 0.4rem;
    border: 1px dashed var(--color-border-strong);
    border-radius: var(--radius-md);
    font-size: var(--text-xs);
  }
  .offers button:hover {
    background: var(--color-hover);
  }
  .offers button[aria-pressed='true'] {
    border: 1px solid var(--color-accent);
    background: var(--color-accent-soft);
  }
</style>
