<!-- @component Text that may be Markdown. It shows as it was sent until it is parsed, and for good if it cannot be. -->
<script lang="ts">
  import { getAbortSignal } from 'svelte';
  import Clamp from './Clamp.svelte';
  import type { MarkdownNode } from './markdown/nodes.ts';
  import Nodes from './markdown/Nodes.svelte';
  import { readMarkdown } from './markdown/read.ts';
  import { raw } from './raw.svelte.ts';
  import Text from './Text.svelte';
  import Tools from './Tools.svelte';

  let { text, lines = 24 }: { text: string; lines?: number } = $props();
  let parsed: { source: string; nodes: MarkdownNode[] | null } | undefined = $state.raw();

  const nodes = $derived(parsed?.source === text ? parsed.nodes : null);

  $effect(() => {
    const [source, signal] = [text, getAbortSignal()];
    void readMarkdown(source, signal).then((read) => {
      if (!signal.aborted) parsed = { source, nodes: read };
    });
  });
</script>

<Tools source={() => text}>
  {#if nodes && !raw.on}<Clamp {lines}><Nodes {nodes} /></Clamp>{:else}<Text {text} {lines} />{/if}
</Tools>
