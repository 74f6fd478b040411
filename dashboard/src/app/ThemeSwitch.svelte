<script lang="ts">
  import { theme, THEMES } from './theme.svelte.ts';
</script>

<div role="group" aria-label="Theme">
  {#each THEMES as { value, label, icon: Glyph } (value)}
    <button aria-label={label} title={label} aria-pressed={theme.current === value} onclick={() => theme.choose(value)}>
      <Glyph size={14} />
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    padding: 2px;
    border-radius: var(--radius-md);
    background: var(--color-hover);
  }
  button {
    display: grid;
    place-items: center;
    width: calc(var(--control-height) - 0.25rem);
    height: calc(var(--control-height) - 0.5rem);
    border-radius: var(--radius-sm);
    color: var(--color-text-muted);
  }
  button:is(:hover, [aria-pressed='true']) {
    color: var(--color-text);
  }
  button[aria-pressed='true'] {
    background: var(--color-selected);
    box-shadow: var(--shadow-selected);
  }
</style>
