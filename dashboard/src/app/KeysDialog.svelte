<script lang="ts">
  import { MODIFIER, type Shortcut } from '../lib/shortcuts.ts';
  import Dialog from '../ui/Dialog.svelte';
  import Labelled from '../ui/Labelled.svelte';
  import Pane from '../ui/Pane.svelte';
  import { jumps } from './jumps.ts';

  let { pageKeys, onclose }: { pageKeys: Shortcut[]; onclose: () => void } = $props();

  const groups = $derived({
    'On this page': pageKeys,
    Everywhere: [
      { key: `${MODIFIER} K`, description: 'Search, or run a command' },
      { key: '?', description: 'List the keys' },
      { key: 'Esc', description: 'Close a dialog' },
    ],
    'Go to': jumps().map(({ key, label }) => ({ key: `g ${key}`, description: label })),
  });
</script>

<Dialog title="Keyboard shortcuts" {onclose}>
  <Pane>
    {#each Object.entries(groups).filter(([, keys]) => keys.length) as [label, keys] (label)}
      <Labelled {label}>
        <dl class={{ short: label === 'Go to' }}>
          {#each keys as { key, description }, index (index)}
            <div class="row apart">
              <dt>{description}</dt>
              <dd>
                {#each key.split(' ') as part, position (position)}<kbd>{part}</kbd>{/each}
              </dd>
            </div>
          {/each}
        </dl>
      </Labelled>
    {/each}
  </Pane>
</Dialog>

<style>
  dl {
    display: grid;
    gap: var(--space-2) var(--space-6);
    font-size: var(--text-sm);
  }
  .short {
    grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr));
  }
  dd {
    display: flex;
    gap: var(--space-1);
  }
</style>
