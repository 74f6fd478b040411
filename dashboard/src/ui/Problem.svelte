<script lang="ts">
  import Notice from './Notice.svelte';

  let { message, retry }: { message: string | null | undefined; retry?: () => unknown } = $props();
</script>

{#if message}
  <Notice tone="danger" alert>
    {message}
    {#if retry}<button type="button" onclick={() => retry()}>Try again</button>{/if}
  </Notice>
{/if}

<style>
  button {
    font-weight: var(--weight-strong);
    text-decoration: underline;
  }
</style>
