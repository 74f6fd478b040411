<!-- @component JSON that folds. It opens as deep as it can without drawing too many lines. -->
<script lang="ts">
  import { type Json, stringifyJson } from '../lib/json.ts';
  import Clamp from './Clamp.svelte';
  import JsonBranch, { MEMBERS_AT_ONCE } from './JsonBranch.svelte';
  import { raw } from './raw.svelte.ts';
  import { membersOf } from './readable.ts';
  import Text from './Text.svelte';
  import Tools from './Tools.svelte';

  const OPEN_LINES = 300;
  const OPEN_LEVELS = 12;

  /** `sent` is the value before it was made readable. */
  let { value, sent = value, lines = 14 }: { value: Json; sent?: Json; lines?: number } = $props();

  const source = (): string => (typeof sent === 'string' ? sent : stringifyJson(sent, 2));

  const openLevels = $derived.by(() => {
    let level = [value];
    let drawn = 0;
    for (let depth = 0; depth < OPEN_LEVELS; depth++) {
      level = level.flatMap((member) => membersOf(member).slice(0, MEMBERS_AT_ONCE));
      drawn += level.length;
      if (drawn > OPEN_LINES) return depth;
    }
    return OPEN_LEVELS;
  });
</script>

<Tools {source}>
  {#if raw.on}
    <Text text={source()} json {lines} />
  {:else}
    <Clamp {lines}><div dir="ltr"><JsonBranch {value} {openLevels} last /></div></Clamp>
  {/if}
</Tools>

<style>
  div {
    padding-left: 1rem;
    font-family: var(--font-mono);
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
