<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Info from '@lucide/svelte/icons/info';
  import { formatCount, plural } from '../lib/format.ts';
  import Few from '../ui/Few.svelte';
  import Notice from '../ui/Notice.svelte';
  import type { ImportPreview } from './api.ts';

  let { preview }: { preview: ImportPreview } = $props();

  const { added, changed, unchanged, unchecked, problems, problemCount, notes } = $derived(preview);
</script>

{#if problemCount}
  <Notice tone="danger" alert>
    <strong>{plural(problemCount, 'problem')} to settle first</strong>
    <Few items={problems} first={5} noun="problem">
      {#snippet children({ where, message })}
        <p>
          {#if where}<strong>{where}:</strong>{/if}
          {message}
        </p>
      {/snippet}
    </Few>
  </Notice>
{:else}
  <Notice tone="success" icon={CircleCheck} alert>
    <strong>{formatCount(added)} new, {formatCount(changed)} changed, {formatCount(unchanged)} unchanged.</strong>
    {#if changed}A changed case is replaced whole, and its history keeps the old version.{/if}
  </Notice>
  {#if unchecked}
    <Notice tone="warning">
      {plural(unchecked, 'case')} without any expectation. Only the dataset's output schema can fail such a case.
    </Notice>
  {/if}
{/if}
{#each notes as note, index (index)}<Notice tone="info" icon={Info}>{note}</Notice>{/each}
