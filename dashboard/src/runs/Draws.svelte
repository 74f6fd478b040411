<!-- @component The draws of one case, with a column for each version. -->
<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import type { One } from '../api/query-options.ts';
  import type { DrawResult } from '../api/types.ts';
  import Loaded from '../ui/Loaded.svelte';
  import DrawColumn from './DrawColumn.svelte';

  interface Props {
    options: One<DrawResult[]>;
    columns: { side: DrawResult['side']; title?: string }[];
  }

  let { options, columns }: Props = $props();

  const query = createQuery(() => options);

  const firstRunFirst = (a: DrawResult, b: DrawResult): number =>
    Number(a.stage === 'case') - Number(b.stage === 'case');
</script>

<Loaded {query}>
  {#snippet children(draws)}
    <div class="columns">
      {#each columns as { side, title } (side)}
        {const own = $derived(draws.filter((draw) => draw.side === side))}
        <DrawColumn {title} draws={own.toSorted(firstRunFirst)} />
      {/each}
    </div>
  {/snippet}
</Loaded>
