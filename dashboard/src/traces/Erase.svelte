<!-- @component The button that erases a trace or a user, and its confirmation. -->
<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import { type Snippet, tick } from 'svelte';
  import { cache } from '../api/cache.ts';
  import type { Erased } from '../api/types.ts';
  import { router } from '../app/router.svelte.ts';
  import { toasts } from '../app/toasts.svelte.ts';
  import { plural } from '../lib/format.ts';
  import FormDialog from '../ui/FormDialog.svelte';
  import Notice from '../ui/Notice.svelte';
  import Opener from '../ui/Opener.svelte';

  interface Props {
    noun: 'trace' | 'user';
    erase: () => Promise<Erased>;
    /** The address to leave for. */
    next: string;
    /** What goes. */
    children: Snippet;
  }

  let { noun, erase, next, children }: Props = $props();

  async function submit(): Promise<void> {
    const { traces } = await erase();
    router.replace(next);
    // Once this page is gone, nothing asks for what was erased.
    await tick();
    void cache.resetQueries();
    toasts.show(`Erased ${plural(traces, 'trace')}.`);
  }
</script>

<Opener label="Erase" icon={Trash} needs="admin">
  {#snippet dialog(onclose)}
    <FormDialog title="Erase this {noun}?" submitLabel="Erase {noun}" destructive {submit} {onclose}>
      <p>{@render children()}</p>
      <p>
        Cases made from {noun === 'trace' ? 'it' : 'those traces'} go too, sealed ones included, with their history and results.
      </p>
      <Notice tone="danger">This cannot be undone, and sending the data again does not bring it back.</Notice>
    </FormDialog>
  {/snippet}
</Opener>
