<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Minus from '@lucide/svelte/icons/minus';
  import X from '@lucide/svelte/icons/x';
  import { checkLabel } from '../cases/expectations.ts';
  import type { TraceCheck } from '../monitors/api.ts';
  import Text from './Text.svelte';

  const LOOKS = {
    true: { label: 'Passed', tone: 'success', icon: Check },
    false: { label: 'Failed', tone: 'danger', icon: X },
    null: { label: 'No verdict', tone: 'neutral', icon: Minus },
  };

  let { checks }: { checks: TraceCheck[] } = $props();
</script>

<ul>
  {#each checks as { name, passed, detail, trust }, index (index)}
    {const { label, tone, icon: Glyph } = $derived(LOOKS[`${passed}`])}
    <li data-tone={tone}>
      <span class="mark" role="img" aria-label={label}>
        <Glyph size={14} />
      </span>
      <span class="name">{checkLabel(name)}</span>
      {#if detail}<div class="detail muted"><Text text={detail} lines={3} /></div>{/if}
      {#if trust}<p class="detail trust muted">{trust}</p>{/if}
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
  .trust {
    margin-top: var(--space-1);
    font-size: var(--text-xs);
  }
  .detail {
    grid-column: 2;
  }
</style>
