<script lang="ts">
  import type { Snippet } from 'svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Opener from '../ui/Opener.svelte';

  interface Props {
    noun: 'provider' | 'endpoint';
    name: string;
    remove: (name: string) => Promise<unknown>;
    editor: Snippet<[close: () => void]>;
  }

  let { noun, name, remove, editor }: Props = $props();
</script>

<div>
  <Opener label="Edit" variant="ghost" needs="admin" dialog={editor} />
  <Opener label="Remove" variant="ghost" needs="admin">
    {#snippet dialog(onclose)}
      <FormDialog
        title="Remove “{name}”?"
        submitLabel="Remove {noun}"
        destructive
        submit={() => remove(name)}
        {onclose}
      >
        <p>New runs cannot use this {noun}, and its secrets are deleted. Earlier results stay.</p>
      </FormDialog>
    {/snippet}
  </Opener>
</div>

<style>
  div {
    display: flex;
    justify-content: end;
  }

  @media (width < 48rem) {
    div {
      flex-direction: column;
      align-items: end;
    }
  }
</style>
