<!-- @component A page that is one list, and a button that adds to it. -->
<script lang="ts" generics="Item">
  import Plus from '@lucide/svelte/icons/plus';
  import type { ComponentProps, Snippet } from 'svelte';
  import type { Permission } from '../api/types.ts';
  import ListCard from './ListCard.svelte';
  import Opener from './Opener.svelte';
  import Page from './Page.svelte';

  interface Props extends Pick<ComponentProps<typeof ListCard<Item>>, 'query' | 'keyOf' | 'head' | 'cells' | 'empty'> {
    title: string;
    lead: string;
    /** What the button makes, as in "New dataset". */
    noun: string;
    needs?: Permission;
    dialog: Snippet<[close: () => void]>;
    /** Stands above the list. */
    children?: Snippet;
  }

  let { title, lead, noun, needs = 'edit', dialog, children, ...list }: Props = $props();
</script>

<Page {title} {lead}>
  {#snippet actions()}<Opener label="New {noun}" icon={Plus} variant="primary" {needs} {dialog} />{/snippet}
  {@render children?.()}
  <ListCard label={title} {...list} />
</Page>
