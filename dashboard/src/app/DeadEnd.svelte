<!-- @component Stands in for a page that cannot be shown. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import { router } from './router.svelte.ts';
  import { session } from './session.svelte.ts';

  let { reloads = false, ...empty }: ComponentProps<typeof Empty> & { reloads?: boolean } = $props();
</script>

<svelte:head><title>{empty.title} · Goldtrace</title></svelte:head>

<div>
  <Empty {...empty} level={1}>
    {#snippet action()}
      {#if reloads}<Button variant="primary" onclick={() => location.reload()}>Reload</Button>{/if}
      <Button href={session.project ? router.href('/') : '#/'}>Go to the start page</Button>
    {/snippet}
  </Empty>
</div>

<style>
  div {
    padding-top: 14dvh;
  }
</style>
