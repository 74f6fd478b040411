<script lang="ts">
  import Compass from '@lucide/svelte/icons/compass';
  import { untrack } from 'svelte';
  import Button from '../ui/Button.svelte';
  import Empty from '../ui/Empty.svelte';
  import { sectionAt } from './sections.ts';
  import { session } from './session.svelte.ts';

  let { path }: { path: string } = $props();

  // Each path gets an outlet of its own. Were these reactive, an effect that changes a parameter would load the page anew.
  const section = untrack(() => sectionAt(path));
  const id = untrack(() => path.split('/')[2]);
</script>

{#snippet deadEnd(title: string, advice: string)}
  <Empty icon={Compass} {title}>
    {advice}
    {#snippet action()}<Button href="#/">Go to the start page</Button>{/snippet}
  </Empty>
{/snippet}

{#snippet notLoaded()}
  <Empty icon={Compass} title="This page did not load">
    The server is out of reach, or it was updated since you opened this tab.
    {#snippet action()}<Button onclick={() => location.reload()}>Reload</Button>{/snippet}
  </Empty>
{/snippet}

<svelte:boundary>
  {#if !session.project}
    {@render deadEnd('You have no access to this project', 'Ask an admin to add you, or sign in with one of its keys.')}
  {:else if !section || (id && !section.detail)}
    {@render deadEnd('There is no such page', 'Check the address, or choose a page from the menu.')}
  {:else if section.needs && !session.can(section.needs)}
    {@render deadEnd('This page is closed to you', `It needs the ${section.needs} permission in this project.`)}
  {:else if id && section.detail}
    {#await section.detail() then { default: Detail }}
      <Detail id={decodeURIComponent(id)} />
    {:catch}
      {@render notLoaded()}
    {/await}
  {:else}
    {#await section.index() then { default: Index }}
      <Index />
    {:catch}
      {@render notLoaded()}
    {/await}
  {/if}

  {#snippet failed(error)}
    {@render deadEnd('This page cannot be shown', String(error))}
  {/snippet}
</svelte:boundary>
