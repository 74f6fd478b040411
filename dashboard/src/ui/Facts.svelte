<script lang="ts">
  import { UNKNOWN } from '../lib/format.ts';
  import type { Fact } from './types.ts';

  /** `figures` is a strip of headline numbers, `inline` a quieter one, and `list` a column of details. */
  let { facts, variant = 'list' }: { facts: Fact[]; variant?: 'list' | 'figures' | 'inline' } = $props();
</script>

<dl class={variant}>
  {#each facts.filter(({ value }) => value != null) as { label, value, href, note, noteHref }, index (index)}
    <div>
      <dt>{label}</dt>
      <dd class={{ muted: value === UNKNOWN }}>
        {#if href}<a {href} dir="auto">{value}</a>{:else}<bdi>{value}</bdi>{/if}
        {#if note}<small>
            {#if noteHref}<a href={noteHref}>{note}</a>{:else}{note}{/if}
          </small>{/if}
      </dd>
    </div>
  {/each}
</dl>

<style>
  dt,
  small {
    color: var(--color-text-muted);
  }
  dd {
    overflow-wrap: anywhere;
  }
  small {
    display: block;
    font-size: var(--text-xs);
    font-weight: normal;
    letter-spacing: normal;
  }
  .list {
    display: grid;
    gap: var(--space-2);
    font-size: var(--text-sm);
  }
  .list div {
    display: grid;
    grid-template-columns: 7rem minmax(0, 1fr);
    gap: var(--space-2);
  }
  .inline {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(7rem, 1fr));
    gap: var(--space-2) var(--space-3);
  }
  .inline dd {
    font-weight: var(--weight-strong);
  }
  .figures {
    display: flex;
    flex-wrap: wrap;
    gap: 1px;
    overflow: clip;
    border: var(--border);
    border-radius: var(--radius-lg);
    background: var(--color-border);
    box-shadow: var(--shadow-card);
  }
  .figures div {
    flex: 1 1 9rem;
    padding: var(--space-3) var(--space-4);
    background: var(--color-surface);
  }
  :is(.figures, .inline) dt {
    font-size: var(--text-xs);
    font-weight: var(--weight-medium);
  }
  .figures dd {
    font-size: var(--text-figure);
    font-weight: var(--weight-strong);
    letter-spacing: -0.02em;
  }
</style>
