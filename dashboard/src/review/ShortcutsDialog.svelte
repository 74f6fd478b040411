<script lang="ts">
  import Dialog from '../ui/Dialog.svelte';
  import Pane from '../ui/Pane.svelte';
  import type { KeyGroup } from './keys.ts';

  let { groups, onclose }: { groups: KeyGroup[]; onclose: () => void } = $props();
</script>

<Dialog title="Keys" {onclose}>
  <Pane>
    <div class="columns" style:--column-width="12rem">
      {#each groups as { title, keys } (title)}
        <div class="stack tight">
          <h3 class="caption">{title}</h3>
          <dl class="stack tight">
            {#each keys as { key, description } (key)}
              <div>
                <dt>{description}</dt>
                <dd><kbd>{key}</kbd></dd>
              </div>
            {/each}
          </dl>
        </div>
      {/each}
    </div>
  </Pane>
</Dialog>

<style>
  .columns {
    gap: var(--space-5);
  }
  dl div {
    display: flex;
    justify-content: space-between;
    gap: var(--space-2);
    font-size: var(--text-sm);
  }
  kbd {
    display: block;
    text-transform: capitalize;
    white-space: nowrap;
  }
</style>
