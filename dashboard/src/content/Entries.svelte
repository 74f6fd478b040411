<!-- @component An object key by key, so that long text in it reads as text and not as an escaped string. -->
<script lang="ts">
  import type { JsonObject } from '../lib/json.ts';
  import Value from './Value.svelte';

  let { object, lines = 8 }: { object: JsonObject; lines?: number } = $props();
</script>

<dl class="stack tight">
  {#each Object.entries(object) as [key, value] (key)}
    <div>
      <dt class="muted truncate" dir="auto">{key}</dt>
      <dd><Value {value} {lines} /></dd>
    </div>
  {/each}
</dl>

<style>
  dt {
    font-family: var(--font-mono);
    font-size: var(--text-xs);
  }
</style>
