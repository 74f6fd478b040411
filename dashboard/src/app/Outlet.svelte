<script lang="ts">
  import Compass from '@lucide/svelte/icons/compass';
  import Lock from '@lucide/svelte/icons/lock';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import Unplug from '@lucide/svelte/icons/unplug';
  import { untrack } from 'svelte';
  import Skeleton from '../ui/Skeleton.svelte';
  import DeadEnd from './DeadEnd.svelte';
  import { sectionAt } from './sections.ts';
  import { session } from './session.svelte.ts';

  let { path }: { path: string } = $props();

  // Each path gets an outlet of its own. Were these reactive, an effect that changes a parameter would load the page anew.
  const section = untrack(() => sectionAt(path));
  const [, , id, beyond] = untrack(() => path.split('/'));
</script>

{#snippet loading()}<div><Skeleton /></div>{/snippet}

<!-- A browser remembers a module that failed to load, so only a reload can ask for it again. -->
{#snippet notLoaded()}
  <DeadEnd icon={Unplug} title="This page did not load" reloads>
    The server is out of reach, or it was updated since you opened this tab.
  </DeadEnd>
{/snippet}

<svelte:boundary>
  {#if !session.project}
    <DeadEnd icon={Lock} title="You have no access to this project">
      Ask an admin to add you, or sign in with one of its keys.
    </DeadEnd>
  {:else if !section || (id && !section.detail) || beyond}
    <DeadEnd icon={Compass} title="There is no such page">Check the address, or choose a page from the menu.</DeadEnd>
  {:else if section.needs && !session.can(section.needs)}
    <DeadEnd icon={Lock} title="This page is closed to you">
      It needs the {section.needs} permission in this project.
    </DeadEnd>
  {:else if id && section.detail}
    {#await section.detail()}
      {@render loading()}
    {:then { default: Detail }}
      <Detail id={decodeURIComponent(id)} />
    {:catch}
      {@render notLoaded()}
    {/await}
  {:else}
    {#await section.index()}
      {@render loading()}
    {:then { default: Index }}
      <Index />
    {:catch}
      {@render notLoaded()}
    {/await}
  {/if}

  {#snippet failed(error)}
    <DeadEnd icon={TriangleAlert} title="This page cannot be shown" reloads>{String(error)}</DeadEnd>
  {/snippet}
</svelte:boundary>

<style>
  div {
    padding: var(--space-4);
  }
</style>
