<!-- @component An input or an output of any shape: a conversation, variables, text or other JSON. -->
<script lang="ts">
  import { isJsonObject, type Json } from '../lib/json.ts';
  import Bubble from './Bubble.svelte';
  import Conversation from './Conversation.svelte';
  import Entries from './Entries.svelte';
  import { readMessages } from './messages.ts';
  import Value from './Value.svelte';

  let { value, answer = false, lines }: { value: Json; answer?: boolean; lines?: number } = $props();

  const messages = $derived(readMessages(value));
</script>

{#if value === null}
  <p class="note">Nothing was recorded.</p>
{:else if messages}
  <Conversation {messages} {answer} {lines} />
{:else}
  <Bubble {answer}>
    {#if !answer && isJsonObject(value) && Object.keys(value).length}
      <Entries object={value} {lines} />
    {:else}
      <Value {value} {lines} />
    {/if}
  </Bubble>
{/if}
