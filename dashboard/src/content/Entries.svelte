<!-- @component An object key by key, so that long text in it reads as text and not as an escaped string. -->
<script lang="ts">
  import { plural } from '../lib/format.ts';
  import type { JsonObject } from '../lib/json.ts';
  import Conversation from './Conversation.svelte';
  import { readMessages } from './messages.ts';
  import { revealed } from './tokens.ts';
  import Value from './Value.svelte';

  const STEP = 100;

  /** A `table` puts each key beside its value, for many short ones. */
  let { object, lines = 8, table = false }: { object: JsonObject; lines?: number; table?: boolean } = $props();
  let shown = $state(STEP);

  const entries = $derived(Object.entries(object));
</script>

<dl class={table ? 'table' : 'stack tight'}>
  {#each entries.slice(0, shown) as [key, value] (key)}
    {const messages = $derived(table ? undefined : readMessages(value))}
    <div>
      <dt class="muted"><bdi>{revealed(key)}</bdi></dt>
      <dd>
        {#if messages}<Conversation {messages} />{:else}<Value {value} {lines} plain={table} />{/if}
      </dd>
    </div>
  {/each}
</dl>
{#if entries.length > shown}
  <button class="text-button" type="button" onclick={() => (shown += STEP)}>
    Show more of {plural(entries.length, 'key')}
  </button>
{/if}

<style>
  dt {
    font-family: var(--font-mono);
    font-size: var(--text-xs);
    overflow-wrap: anywhere;
  }
  .table {
    font-size: var(--text-sm);
  }
  .table div {
    padding-block: 0.3rem;
  }
  .table div + div {
    border-top: var(--border);
  }
  @media (width >= 48rem) {
    .table div {
      display: grid;
      grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);
      align-items: baseline;
      gap: var(--space-3);
    }
  }
</style>
