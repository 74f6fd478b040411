<script lang="ts">
  import { plural } from '../lib/format.ts';
  import Bubble from './Bubble.svelte';
  import type { Message } from './messages.ts';
  import Parts from './Parts.svelte';

  const INSTRUCTION_LINES = 4;
  const UNFOLDED_MESSAGES = 12;
  const LAST_MESSAGES = 5;

  let { messages, answer = false, lines }: { messages: Message[]; answer?: boolean; lines?: number } = $props();
  let unfolded = $state(false);

  // A long history keeps its opening, which is usually the system prompt, and its end.
  const folded = $derived(unfolded || messages.length <= UNFOLDED_MESSAGES ? 0 : messages.length - 1 - LAST_MESSAGES);
</script>

<div class="stack tight">
  {#each messages as { role, parts, callId }, turn (turn)}
    {#if turn === 0 || turn > folded}
      <Bubble speaker={role} {answer}>
        {#if callId}<code class="muted truncate">Result of {callId}</code>{/if}
        <Parts {parts} lines={lines ?? (['system', 'developer'].includes(role) ? INSTRUCTION_LINES : undefined)} />
      </Bubble>
    {:else if turn === 1}
      <button class="text-button" type="button" onclick={() => (unfolded = true)}>
        Show {plural(folded, 'earlier message')}
      </button>
    {/if}
  {/each}
</div>

<style>
  button {
    justify-self: center;
    padding: var(--space-1);
  }
</style>
