<!-- @component A value that leads to its traces, with its interval beneath. -->
<script lang="ts">
  import type { Compared } from './api.ts';
  import type { Unit } from './measures.ts';

  let { figure, unit, href }: { figure: Compared; unit: Unit; href: string } = $props();
</script>

{#if figure.value === null}
  <span class="muted" aria-hidden="true">–</span><span class="visually-hidden">No value</span>
{:else}
  <a {href}>{unit.format(figure.value)}</a>
  <small class="muted">{figure.interval?.map(unit.format).join(' to ') ?? 'Too few for a range'}</small>
{/if}

<style>
  a {
    font-weight: var(--weight-medium);
  }
  small {
    display: block;
    font-size: var(--text-xs);
  }
</style>
