<script lang="ts" module>
  export const MEMBERS_AT_ONCE = 100;
</script>

<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import { formatCount, plural } from '../lib/format.ts';
  import { isJsonObject, type Json, stringifyJson } from '../lib/json.ts';
  import Characters from './Characters.svelte';
  import JsonBranch from './JsonBranch.svelte';
  import { membersOf } from './readable.ts';
  import Value from './Value.svelte';

  const INLINE_CHARS = 300;

  let { name, value, openLevels, last }: { name?: string; value: Json; openLevels: number; last: boolean } = $props();
  let open = $derived(openLevels > 0);
  let shown = $state(MEMBERS_AT_ONCE);

  const members = $derived(membersOf(value));
  const names = $derived(isJsonObject(value) ? Object.keys(value) : undefined);
  const [opening, closing] = $derived(names ? ['{', '}'] : ['[', ']']);
  const size = $derived(plural(members.length, names ? 'key' : 'item'));
  const key = $derived(name === undefined ? '' : `${stringifyJson(name)}: `);
  const comma = $derived(last ? '' : ',');
</script>

{#if members.length}
  <button class={['fold', { open }]} type="button" aria-expanded={open} onclick={() => (open = !open)}>
    <ChevronRight size={12} /><Characters text={key + opening} json />{#if !open}<span class="size muted">
        {size}
      </span>{closing}{comma}{/if}
  </button>
  {#if open}
    <div class="members">
      {#each members.slice(0, shown) as member, index (index)}
        <JsonBranch
          name={names?.[index]}
          value={member}
          openLevels={openLevels - 1}
          last={index === members.length - 1}
        />
      {/each}
      {#if members.length > shown}
        <button class="text-button" type="button" onclick={() => (shown += MEMBERS_AT_ONCE)}>
          Show more of the other {formatCount(members.length - shown)}
        </button>
      {/if}
    </div>
    <div>{closing}{comma}</div>
  {/if}
{:else if typeof value === 'string' && value.length > INLINE_CHARS}
  <div class="leaf"><Characters text={key} json /></div>
  <div class="long"><Value {value} lines={4} plain /></div>
{:else}
  <div class="leaf"><Characters text={key + stringifyJson(value) + comma} json /></div>
{/if}

<style>
  .fold {
    display: block;
    margin-left: -1rem;
    outline-offset: -2px;
    text-align: left;
    user-select: text;
  }
  .fold :global(svg) {
    margin-right: 4px;
    color: var(--color-text-muted);
    vertical-align: -1px;
  }
  .open :global(svg) {
    rotate: 90deg;
  }
  .size {
    margin-inline: 0.5ch;
    padding-inline: 0.5ch;
    border-radius: var(--radius-sm);
    background: var(--color-hover);
    font-size: var(--text-xs);
  }
  .members {
    padding-left: 1.125rem;
    border-left: var(--border);
  }
  .leaf {
    text-indent: 2ch hanging;
    white-space: pre-wrap;
  }
  .long {
    margin: 0 0 var(--space-1) 2ch;
  }
</style>
