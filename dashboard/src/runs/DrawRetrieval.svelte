<!-- @component What an app says that it retrieved for a draw. -->
<script lang="ts">
  import Bubble from '../content/Bubble.svelte';
  import Text from '../content/Text.svelte';
  import Value from '../content/Value.svelte';
  import Few from '../ui/Few.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import type { DrawResult } from './types.ts';

  let { draw }: { draw: DrawResult } = $props();
</script>

{#if draw.retrievedIds?.length}
  <Labelled label="Retrieved ids"><Text text={draw.retrievedIds.join(', ')} lines={3} /></Labelled>
{/if}
{#if draw.context}
  <Labelled label="Retrieved context">
    <Few items={draw.context} first={3} noun="document">
      {#snippet children(value)}<Bubble><Value {value} lines={4} /></Bubble>{/snippet}
    </Few>
    {#if !draw.context.length}<p class="note">Nothing was found.</p>{/if}
  </Labelled>
{/if}
