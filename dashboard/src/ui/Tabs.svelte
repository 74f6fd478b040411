<script lang="ts">
  import { router } from '../app/router.svelte.ts';
  import type { Option } from './types.ts';

  /** The choice lives in the URL under `param`. The option whose value is empty is the default. */
  let { label, param, options }: { label: string; param: string; options: Option[] } = $props();
</script>

<nav aria-label={label}>
  {#each options as option (option.value)}
    <a href={router.hrefWith({ [param]: option.value })} aria-current={option.value === (router.params[param] ?? '')}>
      {option.label}
    </a>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    width: fit-content;
    max-width: 100%;
    height: var(--control-height);
    padding: 3px;
    overflow-x: auto;
    scrollbar-width: none;
    border-radius: var(--radius-md);
    background: var(--color-hover);
  }
  a {
    display: flex;
    align-items: center;
    padding: 0 0.625rem;
    border-radius: var(--radius-sm);
    color: var(--color-text-muted);
    font-size: var(--text-sm);
    font-weight: var(--weight-medium);
    text-decoration: none;
    white-space: nowrap;
    outline-offset: -1px;
  }
  a:hover {
    color: var(--color-text);
  }
  a[aria-current='true'] {
    background: var(--color-selected);
    box-shadow: var(--shadow-selected);
    color: var(--color-text);
  }
  @media (width < 48rem) {
    a {
      padding-inline: 0.4rem;
    }
  }
</style>
