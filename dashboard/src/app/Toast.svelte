<script lang="ts">
  import { toasts } from './toasts.svelte.ts';

  function act(): void {
    const action = toasts.current?.action;
    toasts.clear();
    action?.run();
  }
</script>

<div role="status">
  {#if toasts.current}
    <p>
      <span>{toasts.current.text}</span>
      {#if toasts.current.action}<button onclick={act}>{toasts.current.action.label}</button>{/if}
    </p>
  {/if}
</div>

<style>
  div {
    position: fixed;
    inset: auto var(--space-4) var(--space-5);
    z-index: 3;
    display: flex;
    justify-content: center;
    pointer-events: none;
  }
  p {
    display: flex;
    gap: var(--space-4);
    max-width: 32rem;
    padding: var(--space-3) var(--space-4);
    border-radius: var(--radius-lg);
    background: var(--color-text);
    box-shadow: var(--shadow-overlay);
    color: var(--color-text-inverse);
    overflow-wrap: anywhere;
    pointer-events: auto;
  }
  button {
    flex: none;
    font-weight: var(--weight-strong);
    text-decoration: underline;
    text-underline-offset: 0.2em;
  }
</style>
