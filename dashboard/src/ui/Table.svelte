<!--
@component
Classes for cells: `main` takes the spare width, `number` aligns right, and `wide-only` is left out on a phone.
A link with the class `row-link` makes its whole row clickable.
-->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { scrollable } from '../lib/scrollable.ts';

  let { label, head, children }: { label: string; head: Snippet; children: Snippet } = $props();
</script>

<div {@attach scrollable}>
  <table aria-label={label}>
    <thead><tr>{@render head()}</tr></thead>
    <tbody>{@render children()}</tbody>
  </table>
</div>

<style>
  div {
    position: relative;
    overflow-x: auto;
    outline-offset: -2px;
  }
  table {
    width: 100%;
    border-collapse: collapse;
    font-size: var(--text-sm);
    white-space: nowrap;
  }
  table :global {
    th,
    td {
      padding: 0.55rem var(--space-3);
      text-align: left;
    }
    :is(th, td):first-child {
      padding-left: var(--space-4);
    }
    :is(th, td):last-child {
      padding-right: var(--space-4);
    }
    th {
      padding-block: var(--space-2);
      background: color-mix(in srgb, var(--color-sunken) 55%, var(--color-surface));
      color: var(--color-text-muted);
      font-size: var(--text-xs);
      font-weight: var(--weight-medium);
    }
    td {
      border-top: var(--border);
    }
    .main {
      width: 100%;
      min-width: 8rem;
      max-width: 0;
    }
    time {
      font-variant-numeric: tabular-nums;
    }
    .number {
      font-variant-numeric: tabular-nums;
      text-align: right;
    }
    tr:has(.row-link) {
      position: relative;
    }
    tr:has(.row-link):hover {
      background: var(--color-hover);
    }
    .row-link {
      outline: none;
      font-weight: var(--weight-medium);
      text-decoration: none;
    }
    .row-link::after {
      position: absolute;
      inset: 0;
      content: '';
    }
    .row-link:focus-visible::after {
      outline: 2px solid var(--color-focus);
      outline-offset: -2px;
    }
  }
</style>
