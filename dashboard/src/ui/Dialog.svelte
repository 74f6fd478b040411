<!-- @component A modal dialog that is open for as long as it is rendered. -->
<script lang="ts" module>
  export interface DialogProps {
    title: string;
    /** A `sheet` is tall and stands at the side, for reading or for a long form. A `bare` one has no heading. */
    variant?: 'box' | 'sheet' | 'bare';
    onclose: () => void;
    children: Snippet;
  }
</script>

<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';

  let { title, variant = 'box', onclose, children }: DialogProps = $props();

  function open(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('input, select, textarea')?.focus();
    return () => opener?.focus();
  }
</script>

<dialog class={variant} aria-label={title} closedby={variant === 'bare' ? 'any' : undefined} {onclose} {@attach open}>
  {#if variant !== 'bare'}<header>
      <h2 class="truncate" dir="auto">{title}</h2>
      <Button variant="ghost" icon={X} label="Close" onclick={onclose} />
    </header>{/if}
  {@render children()}
</dialog>

<style>
  dialog {
    display: flex;
    flex-direction: column;
    padding: 0;
    border: var(--border);
    background: var(--color-surface);
    box-shadow: var(--shadow-overlay);
    color: var(--color-text);
    font-size: var(--text-md);
    text-align: left;
    white-space: normal;
  }
  dialog::backdrop {
    background: var(--color-backdrop);
    animation: appear 0.12s;
  }
  .box,
  .bare {
    width: 30rem;
    max-width: calc(100vw - var(--space-5));
    max-height: 86dvh;
    margin: 7dvh auto auto;
    border-radius: var(--radius-lg);
  }
  .bare {
    width: 38rem;
    margin-top: 12dvh;
  }
  .sheet {
    width: 40rem;
    max-width: 100vw;
    height: 100dvh;
    max-height: none;
    margin-left: auto;
  }
  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: var(--space-2) var(--space-2) var(--space-2) var(--space-4);
    border-bottom: var(--border);
  }
  h2 {
    font-size: var(--text-lg);
    letter-spacing: -0.01em;
  }
</style>
