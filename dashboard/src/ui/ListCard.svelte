<!-- @component A query as a table in a card, with its loading, error and empty states and its paging. See `Table` for cells. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte';
  import Card from './Card.svelte';
  import List from './List.svelte';
  import Table from './Table.svelte';
  import type { ListState } from './types.ts';

  interface Props {
    query: ListState<Item>;
    /** Names the table. With a note, it is the card's heading too. */
    label: string;
    note?: string;
    keyOf: (item: Item) => unknown;
    actions?: Snippet;
    head: Snippet;
    cells: Snippet<[Item]>;
    empty: Snippet;
  }

  let { query, label, note, keyOf, actions, head, cells, empty }: Props = $props();
</script>

<Card title={note && label} {note} {actions} flush>
  <List {query} {empty}>
    {#snippet children(items)}
      <Table {label} {head}>
        {#each items as item (keyOf(item))}<tr>{@render cells(item)}</tr>{/each}
      </Table>
    {/snippet}
  </List>
</Card>
