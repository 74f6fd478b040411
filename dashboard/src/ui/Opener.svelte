<!-- @component A button and the dialog that it opens. Someone who lacks the permission sees neither. -->
<script lang="ts">
  import type { ComponentProps, Snippet } from 'svelte';
  import type { Permission } from '../api/types.ts';
  import { session } from '../app/session.svelte.ts';
  import Button from './Button.svelte';

  interface Props extends Pick<ComponentProps<typeof Button>, 'variant' | 'icon'> {
    label: string;
    needs?: Permission;
    dialog: Snippet<[close: () => void]>;
  }

  let { label, needs = 'read', dialog, ...button }: Props = $props();
  let open = $state(false);
</script>

{#if session.can(needs)}
  <Button {...button} aria-haspopup="dialog" onclick={() => (open = true)}>{label}</Button>
  {#if open}{@render dialog(() => (open = false))}{/if}
{/if}
