<script lang="ts">
  import CaseLine from '../cases/CaseLine.svelte';
  import { describeExpectations } from '../cases/changes.ts';
  import { previewOf } from '../cases/preview.ts';
  import Few from '../ui/Few.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import type { ImportPreview } from './api.ts';

  let { preview }: { preview: ImportPreview } = $props();
</script>

{#if preview.sample.length}
  <Labelled label="The first cases, as they were read">
    <Few items={preview.sample} first={3} noun="case">
      {#snippet children({ where, id, input, tags, expect })}
        <div>
          <CaseLine caseId={id ?? where} preview={previewOf(input)} {tags} />
          {#each describeExpectations(expect) as { label, value } (label)}
            <p class="truncate"><span class="muted">{label}</span> <bdi>{value}</bdi></p>
          {/each}
        </div>
      {/snippet}
    </Few>
  </Labelled>
{/if}

<style>
  div {
    padding: var(--space-2) var(--space-3);
    border: var(--border);
    border-radius: var(--radius-md);
    font-size: var(--text-sm);
  }
</style>
