<!-- @component Text as text, and JSON indented, also where it was sent inside a string. -->
<script lang="ts">
  import { type Json, stringifyJson, tryParseJson } from '../lib/json.ts';
  import Text from './Text.svelte';

  let { value, lines }: { value: Json; lines?: number } = $props();

  const parsed = $derived(typeof value === 'string' && /^\s*[[{]/.test(value) ? (tryParseJson(value) ?? value) : value);
</script>

{#if typeof parsed === 'string'}
  <Text text={parsed} {lines} />
{:else}
  <Text text={stringifyJson(parsed, 2)} code {lines} />
{/if}
