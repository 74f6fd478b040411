<!-- @component A small button in the corner of some content. -->
<script lang="ts">
  import type { Icon } from '../ui/types.ts';

  interface Props {
    label: string;
    icon: Icon;
    pressed?: boolean;
    onclick: () => void;
  }

  let { label, icon: Glyph, pressed, onclick }: Props = $props();
</script>

<button type="button" aria-label={label} title={label} aria-pressed={pressed} {onclick}><Glyph size={14} /></button>

<style>
  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.5rem;
    height: 1.5rem;
    border-radius: var(--radius-sm);
    outline-offset: -2px;
    color: var(--color-text-muted);
  }
  button:hover {
    background: var(--color-hover);
    color: var(--color-text);
  }
  button[aria-pressed='true'] {
    background: var(--color-accent-soft);
    color: var(--color-accent-text);
  }
</style>
