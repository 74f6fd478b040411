<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import X from '@lucide/svelte/icons/x';
  import type { CheckResult } from '../api/types.ts';
  import { checkLabel } from '../cases/expectations.ts';
  import Text from './Text.svelte';

  let { checks }: { checks: CheckResult[] } = $props();
</script>

<ul>
  {#each checks as { name, passed, detail }, index (index)}
    <li data-tone={passed ? 'success' : 'danger'}>
      <span class="mark" role="img" aria-label={passed ? 'Passed' : 'Failed'}>
        {#if passed}<Check size={14} />{:else}<X size={14} />{/if}
      </span>
      <span class="name">{checkLabel(name)}</span>
      {#if detail}<div class="detail muted"><Text text={detail} lines={3} /></div>{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    gap: var(--space-1);
    font-size: var(--text-sm);
  }
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    column-gap: 0.4rem;
  }
  .mark {
    display: flex;
    align-items: center;
    height: 1lh;
    color: var(--tone);
  }
  .name {
    font-weight: var(--weight-medium);
  }
  .detail {
    grid-column: 2;
  }
</style>
