<script lang="ts">
  import { MODIFIER, type Shortcut } from '../lib/shortcuts.ts';
  import Dialog from '../ui/Dialog.svelte';
  import Pane from '../ui/Pane.svelte';

  const WHILE_TYPING = [
    { key: `${MODIFIER} Enter`, description: 'Promote while typing' },
    { key: 'Esc', description: 'Leave a field' },
  ];

  let { shortcuts, onclose }: { shortcuts: Shortcut[]; onclose: () => void } = $props();
</script>

<Dialog title="Keys" {onclose}>
  <Pane>
    <dl class="stack tight">
      {#each [...shortcuts, ...WHILE_TYPING] as { key, description } (key)}
        <div class="row apart">
          <dt>{description}</dt>
          <dd><kbd>{key}</kbd></dd>
        </div>
      {/each}
    </dl>
  </Pane>
</Dialog>

<style>
  kbd {
    display: block;
    font-size: var(--text-xs);
    text-transform: capitalize;
  }
</style>
