<!-- @component Text as text, and JSON indented, also where it was sent inside a string. -->
<script lang="ts">
  import { type Json, stringifyJson } from '../lib/json.ts';
  import Picture from './Picture.svelte';
  import { isInlineImage, readable } from './readable.ts';
  import Text from './Text.svelte';

  let { value, lines }: { value: Json; lines?: number } = $props();

  const parsed = $derived(readable(value));
  const isShortList = $derived(Array.isArray(parsed) && parsed.length === 1 && typeof parsed[0] !== 'object');
</script>

{#if typeof parsed !== 'string'}
  <Text text={stringifyJson(parsed, isShortList ? 0 : 2)} json {lines} />
{:else if isInlineImage(parsed)}
  <Picture url={parsed} {lines} />
{:else}
  <Text text={parsed} {lines} />
{/if}
