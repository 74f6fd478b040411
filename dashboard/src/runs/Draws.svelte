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
</script>

<Loaded {query}>
  {#snippet children(draws)}
    <div class="columns">
      {#each columns as { side, title } (side)}
        <DrawColumn {title} draws={draws.filter((draw) => draw.side === side)} />
      {/each}
    </div>
  {/snippet}
</Loaded>
