<!-- @component An input or an output of any shape: a conversation, variables, text or other JSON. -->
<script lang="ts">
  import { isJsonObject, type Json } from '../lib/json.ts';
  import Bubble from './Bubble.svelte';
  import Entries from './Entries.svelte';
  import { readMessages } from './messages.ts';
  import Value from './Value.svelte';

  const INSTRUCTION_LINES = 3;

  let { value, answer = false, lines }: { value: Json; answer?: boolean; lines?: number } = $props();

  const messages = $derived(readMessages(value));
</script>

{#if value === null}
  <p class="note">Nothing was recorded.</p>
{:else if messages}
  <div class="stack tight">
    {#each messages as { role, parts }, turn (turn)}
      <Bubble speaker={role} {answer}>
        {#each parts as part, index (index)}
          {#if part.caption}<code class="muted truncate">{part.caption}</code>{/if}
          <Value
            value={part.value}
            lines={lines ?? (['system', 'developer'].includes(role) ? INSTRUCTION_LINES : undefined)}
          />
        {/each}
      </Bubble>
    {/each}
  </div>
{:else}
  <Bubble {answer}>
    {#if !answer && isJsonObject(value)}<Entries object={value} {lines} />{:else}<Value {value} {lines} />{/if}
  </Bubble>
{/if}
