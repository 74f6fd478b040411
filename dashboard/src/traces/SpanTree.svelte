<script lang="ts">
  import type { SpanSummary } from '../api/types.ts';
  import { router } from '../app/router.svelte.ts';
  import { formatDuration } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import { spanRows } from './span-rows.ts';

  const DEEPEST_INDENT = 8;

  let { spans }: { spans: SpanSummary[] } = $props();
</script>

<ul>
  {#each spanRows(spans) as { span, depth, orphan, start, length } (span.spanId)}
    <li>
      <a href={router.hrefWith({ span: span.spanId })}>
        <span class="name" style:padding-left="{Math.min(depth, DEEPEST_INDENT)}rem">
          <span class="truncate" dir="auto">{span.name}</span>
          <Badge label={span.kind} />
          {#if span.error !== null}<Badge label="Error" tone="warning" />{/if}
          {#if orphan}<Badge label="Parent missing" tone="warning" />{/if}
        </span>
        <span class="track wide-only">
          <span style:margin-left="{start * 100}%" style:width="{length * 100}%"></span>
        </span>
        <span class="duration muted">{formatDuration(span.latencyMs)}</span>
      </a>
    </li>
  {/each}
</ul>

<style>
  ul {
    max-height: 32rem;
    padding: var(--space-1);
    overflow-y: auto;
  }
  li {
    height: var(--control-height);
  }
  /* In a trace of thousands of spans, the rows out of view are not laid out. */
  li:nth-child(n + 50) {
    content-visibility: auto;
  }
  a {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    height: 100%;
    padding: 0 var(--space-3);
    border-radius: var(--radius-md);
    outline-offset: -2px;
    font-size: var(--text-sm);
    text-decoration: none;
  }
  a:hover {
    background: var(--color-hover);
  }
  .name {
    display: flex;
    flex: 1;
    align-items: center;
    gap: var(--space-2);
    min-width: 0;
  }
  .track {
    width: 38%;
    border-radius: 3px;
    background: var(--color-hover);
  }
  .track span {
    display: block;
    min-width: 2px;
    height: 6px;
    border-radius: inherit;
    background: var(--color-accent);
  }
  .duration {
    width: 4rem;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }
</style>
