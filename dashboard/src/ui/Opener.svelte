<!-- @component A button and the dialog that it opens. Someone who lacks the permission sees neither.
An address with `dialog=LABEL` opens it too. -->
<script lang="ts">
  import type { ComponentProps, Snippet } from 'svelte';
  import type { Permission } from '../api/types.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import Button from './Button.svelte';

  interface Props extends Pick<ComponentProps<typeof Button>, 'variant' | 'icon'> {
    label: string;
    iconOnly?: boolean;
    needs?: Permission;
    dialog: Snippet<[close: () => void]>;
  }

  let { label, iconOnly = false, needs = 'read', dialog, ...button }: Props = $props();
  let open = $state(false);

  $effect(() => {
    if (router.params.dialog !== label) return;
    open = true;
    router.replace(router.hrefWith({ dialog: undefined }));
  });
</script>

{#if session.can(needs)}
  <Button {...button} label={iconOnly ? label : undefined} aria-haspopup="dialog" onclick={() => (open = true)}>
    {#if !iconOnly}{label}{/if}
  </Button>
  {#if open}{@render dialog(() => (open = false))}{/if}
{/if}
