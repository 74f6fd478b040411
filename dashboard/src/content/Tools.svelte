<!-- @component Content with the switch between raw and rendered, and a button that copies what was sent. -->
<script lang="ts">
  import CodeXml from '@lucide/svelte/icons/code-xml';
  import type { Snippet } from 'svelte';
  import CopyButton from './CopyButton.svelte';
  import { raw } from './raw.svelte.ts';
  import Tool from './Tool.svelte';

  let { source, children }: { source: () => string; children: Snippet } = $props();
</script>

<div class="tooled">
  <div class="tools">
    <Tool label="Show raw text" icon={CodeXml} pressed={raw.on} onclick={raw.toggle} />
    <CopyButton label="Copy the text" text={source} />
  </div>
  {@render children()}
</div>

<style>
  .tooled {
    display: flow-root;
  }
  .tools {
    position: relative;
    z-index: 1;
    display: flex;
    float: right;
    margin: -0.15rem -0.25rem -0.15rem var(--space-2);
  }
</style>
