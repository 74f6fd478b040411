<script lang="ts">
  import CheckCheck from '@lucide/svelte/icons/check-check';
  import SearchX from '@lucide/svelte/icons/search-x';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';

  let { sampling, filtered }: { sampling: boolean; filtered: boolean } = $props();
</script>

{#if filtered}
  <Empty icon={SearchX} title="Nothing here">
    No open trace is left under these filters.
    {#snippet action()}<Button href={links.review({ view: router.params.view })}>Show all</Button>{/snippet}
  </Empty>
{:else if sampling}
  <Empty icon={CheckCheck} title="Nothing to propose">
    The sampler picks common, well-rated and unusual traces among those that nobody complained of. It needs traffic
    whose input was recorded.
    {#snippet action()}<Button href={links.traces()}>Browse traces</Button>{/snippet}
  </Empty>
{:else}
  <Empty icon={CheckCheck} title="Nothing to review">
    A trace arrives here after a thumbs-down, a failed check, a heavy edit, repeated regeneration, abandonment or an
    error. A set of failures alone cannot regress, so add some samples of what works.
    {#snippet action()}
      <Button href={links.review({ view: 'samples' })}>See samples</Button>
      <Button href={links.datasets()}>Open datasets</Button>
    {/snippet}
  </Empty>
{/if}
