<!-- @component What a judge is shown of one answer, and so also whoever labels it. -->
<script lang="ts">
  import Payload from '../content/Payload.svelte';
  import type { Json } from '../lib/json.ts';
  import Labelled from '../ui/Labelled.svelte';

  let { item, lines = 8 }: { item: { input: Json; context: Json; output: string }; lines?: number } = $props();
</script>

<div class="columns">
  <div class="stack">
    <Labelled label="Input"><Payload value={item.input} {lines} /></Labelled>
    {#if item.context !== null}<Labelled label="Retrieved context">
        <Payload value={item.context} {lines} />
      </Labelled>{/if}
  </div>
  <Labelled label="Output"><Payload value={item.output} answer {lines} /></Labelled>
</div>
