<script lang="ts">
  import Text from '../content/Text.svelte';
  import { plural } from '../lib/format.ts';
  import Notice from '../ui/Notice.svelte';
  import { REASONS } from './looks.ts';
  import type { DrawTotals, NotCompletedReason } from './types.ts';

  let { totals, namesSide = false }: { totals: DrawTotals; namesSide?: boolean } = $props();
</script>

{#if totals.notCompleted}
  <Notice tone="warning">
    <strong>{plural(totals.notCompleted, 'draw')} could not be completed.</strong> Such a draw is never counted as a
    pass.
    {#each Object.entries(totals.notCompletedByReason) as [reason, count] (reason)}
      <p>{plural(count, 'draw')}: {REASONS[reason as NotCompletedReason]}</p>
    {/each}
    {#if totals.notCompletedExample?.detail}
      {const { side, detail } = $derived(totals.notCompletedExample)}
      <Text text="For example{namesSide ? `, on the ${side}` : ''}: {detail}" lines={3} />
    {/if}
  </Notice>
{/if}
