<!-- @component A page that is one list, as a table or as cards, and a button that adds to it. -->
<script lang="ts" generics="Item">
  import Plus from '@lucide/svelte/icons/plus';
  import type { ComponentProps, Snippet } from 'svelte';
  import type { Permission } from '../api/types.ts';
  import Card from './Card.svelte';
  import List from './List.svelte';
  import ListCard from './ListCard.svelte';
  import Opener from './Opener.svelte';
  import Page from './Page.svelte';
  import type { Icon } from './types.ts';

  type Rows = ComponentProps<typeof ListCard<Item>>;
  interface Props extends Pick<Rows, 'query' | 'keyOf' | 'empty'>, Partial<Pick<Rows, 'head' | 'cells'>> {
    title: string;
    lead: string;
    /** The button's label. */
    adds: string;
    icon?: Icon;
    needs?: Permission;
    dialog: Snippet<[close: () => void]>;
    /** In place of `head` and `cells`. */
    card?: Snippet<[Item]>;
    /** Stand before the button. */
    links?: Snippet;
    /** Stands above the list. */
    children?: Snippet;
    below?: Snippet;
  }

  let {
    title,
    lead,
    adds,
    icon = Plus,
    links,
    needs = 'edit',
    dialog,
    head,
    cells,
    card,
    children,
    below,
    ...list
  }: Props = $props();
</script>

{#snippet cards(items: Item[])}
  {#each items as item (list.keyOf(item))}{@render card?.(item)}{/each}
{/snippet}

<Page {title} {lead}>
  {#snippet actions()}{@render links?.()}<Opener label={adds} {icon} variant="primary" {needs} {dialog} />{/snippet}
  {@render children?.()}
  {#if head && cells}
    <ListCard label={title} {head} {cells} {...list} />
  {:else}
    <List query={list.query} children={cards}>
      {#snippet empty()}<Card flush>{@render list.empty()}</Card>{/snippet}
    </List>
  {/if}
  {@render below?.()}
</Page>
