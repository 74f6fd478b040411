<!-- @component Two steps: what to filter by, and then its values. -->
<script lang="ts">
  import type { Params } from '../lib/url.ts';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Pane from '../ui/Pane.svelte';
  import TextField from '../ui/TextField.svelte';
  import FilterForm from './FilterForm.svelte';
  import { type Filter, FILTER_GROUPS } from './filters.ts';

  let { filters, onclose }: { filters: Params; onclose: () => void } = $props();
  let typed = $state('');
  let chosen: Filter | undefined = $state.raw();

  const groups = $derived(
    Object.entries(FILTER_GROUPS)
      .map(([name, all]) => ({
        name,
        found: all.filter(({ label }) => label.toLowerCase().includes(typed.trim().toLowerCase())),
      }))
      .filter(({ found }) => found.length),
  );

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    chosen = groups[0]?.found[0];
  }
</script>

{#if chosen}
  <FilterForm filter={chosen} {filters} {onclose} />
{:else}
  <Dialog title="Filter by" {onclose}>
    <Pane>
      <TextField label="Find a filter" hideLabel placeholder="Type a name, then Enter" bind:value={typed} {onkeydown} />
      {#each groups as { name, found } (name)}
        <Labelled label={name}>
          <div class="row">
            {#each found as filter (filter)}<Button onclick={() => (chosen = filter)}>{filter.label}</Button>{/each}
          </div>
        </Labelled>
      {:else}
        <p class="note">No filter has that name. To look for text, use the search box.</p>
      {/each}
    </Pane>
  </Dialog>
{/if}
