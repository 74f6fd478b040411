<!-- @component Text as text or Markdown, and JSON as a tree, also where it was sent inside a string. -->
<script lang="ts">
  import { type Json, stringifyJson } from '../lib/json.ts';
  import Attachment from './Attachment.svelte';
  import { readDataUrl } from './attachments.ts';
  import JsonTree from './JsonTree.svelte';
  import { mayBeMarkdown } from './markdown/nodes.ts';
  import Picture from './Picture.svelte';
  import Prose from './Prose.svelte';
  import { isInlineImage, membersOf, readable } from './readable.ts';
  import Text from './Text.svelte';

  /** `plain` text is not read as Markdown. */
  let { value, lines, plain = false }: { value: Json; lines?: number; plain?: boolean } = $props();

  const parsed = $derived(readable(value));
  const isShortList = $derived(Array.isArray(parsed) && parsed.length === 1 && typeof parsed[0] !== 'object');
  const attached = $derived(typeof parsed === 'string' ? readDataUrl(parsed) : undefined);
</script>

{#if membersOf(parsed).length && !isShortList}
  <JsonTree value={parsed} sent={value} {lines} />
{:else if typeof parsed !== 'string'}
  <Text text={stringifyJson(parsed)} json {lines} />
{:else if isInlineImage(parsed)}
  <Picture url={parsed} {lines} />
{:else if attached}
  <Attachment {...attached} />
{:else if !plain && mayBeMarkdown(parsed)}
  <Prose text={parsed} {lines} />
{:else}
  <Text text={parsed} {lines} />
{/if}
