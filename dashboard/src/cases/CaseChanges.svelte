<script lang="ts">
  import type { DevCase } from '../api/types.ts';
  import { changesBetween } from './changes.ts';

  let { older, newer }: { older: DevCase; newer: DevCase } = $props();
</script>

<dl class="stack tight">
  {#each changesBetween(older, newer) as { label, before, after } (label)}
    <div>
      <dt class="caption">{label}</dt>
      {#if before}<dd data-tone="danger"><span aria-hidden="true">−</span><del dir="auto">{before}</del></dd>{/if}
      {#if after}<dd data-tone="success"><span aria-hidden="true">+</span><ins dir="auto">{after}</ins></dd>{/if}
    </div>
  {/each}
</dl>

<style>
  dd {
    display: grid;
    grid-template-columns: 1rem minmax(0, 1fr);
    max-height: 14rem;
    margin-top: 2px;
    padding: var(--space-1) var(--space-2);
    overflow-y: auto;
    border-radius: var(--radius-sm);
    background: var(--tone-soft);
    color: var(--color-text);
    font-size: var(--text-sm);
  }
  span {
    color: var(--tone);
  }
  del,
  ins {
    text-decoration: none;
    white-space: pre-wrap;
  }
</style>
