<script lang="ts">
  import Unplug from '@lucide/svelte/icons/unplug';
  import { cache } from '../api/cache.ts';
  import { connection } from '../api/connection.svelte.ts';
  import Notice from '../ui/Notice.svelte';

  $effect(() => {
    if (connection.isLost) void connection.restored.then(() => cache.invalidateQueries());
  });
</script>

{#if connection.isLost}
  <div><Notice tone="warning" icon={Unplug} alert>The server does not answer. Reconnecting…</Notice></div>
{/if}

<style>
  div {
    position: fixed;
    inset: var(--space-3) 0 auto;
    z-index: 3;
    width: fit-content;
    margin-inline: auto;
    border-radius: var(--radius-md);
    box-shadow: var(--shadow-overlay);
    pointer-events: none;
  }
</style>
