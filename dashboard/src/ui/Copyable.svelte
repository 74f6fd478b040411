<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import Button from './Button.svelte';

  let { text, label }: { text: string; label: string } = $props();
  let block: HTMLElement;
  let copiedText = $state('');

  async function copy(): Promise<void> {
    // Plain HTTP has no clipboard, and there the selection is ready for Ctrl+C.
    getSelection()?.selectAllChildren(block);
    await navigator.clipboard.writeText(text);
    copiedText = text;
  }
</script>

<div>
  <pre bind:this={block}>{text}</pre>
  <Button icon={copiedText === text ? Check : Copy} label={copiedText === text ? 'Copied' : label} onclick={copy} />
</div>

<style>
  div {
    display: flex;
    gap: var(--space-2);
    padding: var(--space-2);
    border: var(--border);
    border-radius: var(--radius-md);
    background: var(--color-sunken);
  }
  pre {
    flex: 1;
    min-width: 0;
    padding: 0.45rem var(--space-1);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
