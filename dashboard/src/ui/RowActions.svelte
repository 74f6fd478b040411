<!-- @component An admin's Edit and Remove at the end of a row. `children` say what removing does. -->
<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Snippet } from 'svelte';
  import FormDialog from './FormDialog.svelte';
  import Opener from './Opener.svelte';

  interface Props {
    noun: string;
    name: string;
    remove: (name: string) => Promise<unknown>;
    editor: Snippet<[close: () => void]>;
    children: Snippet;
  }

  let { noun, name, remove, editor, children }: Props = $props();
</script>

<div>
  <Opener label="Edit" icon={Pencil} iconOnly variant="ghost" needs="admin" dialog={editor} />
  <Opener label="Remove" icon={Trash} iconOnly variant="ghost" needs="admin">
    {#snippet dialog(onclose)}
      <FormDialog
        title="Remove the {noun} “{name}”?"
        submitLabel="Remove {noun}"
        destructive
        submit={() => remove(name)}
        {onclose}
      >
        <p>{@render children()}</p>
      </FormDialog>
    {/snippet}
  </Opener>
</div>

<style>
  div {
    display: flex;
    justify-content: end;
    margin: -0.25rem -0.5rem;
  }
</style>
