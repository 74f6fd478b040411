<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import ListTree from '@lucide/svelte/icons/list-tree';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import Unlink from '@lucide/svelte/icons/unlink';
  import type { TraceDetail, TreeSpan } from '../api/types.ts';
  import { formatCost, formatCount, plural } from '../lib/format.ts';
  import Badge from '../ui/Badge.svelte';
  import { KINDS } from './kinds.ts';
  import type { SpanRow } from './span-rows.ts';
  import SpanBar from './SpanBar.svelte';
  import { type Tree, WHOLE } from './tree.svelte.ts';

  const DEEPEST_INDENT = 7;

  let { id, row, tree, trace }: { id: string; row: SpanRow; tree: Tree; trace: TraceDetail } = $props();

  const span = $derived(row.span);
  const folded = $derived(tree.isFolded(row));

  function summaryOf({ kind, counted, inputTokens, outputTokens, costUsd, retrievedIds }: TreeSpan): string {
    if (!counted) return KINDS[kind].label + (retrievedIds ? ` · ${plural(retrievedIds.length, 'document')}` : '');
    const tokens = [inputTokens, outputTokens].map((count) => (count === null ? '?' : formatCount(count)));
    const used = tokens.slice(0, kind === 'embedding' ? 1 : 2).join(' → ');
    return `${used} tokens · ${costUsd === null ? 'Unpriced' : formatCost(costUsd)}`;
  }

  const look = $derived.by(() => {
    if (span) return { ...KINDS[span.kind], name: span.name, summary: summaryOf(span) };
    if (row !== WHOLE) return { icon: Unlink, colour: 'var(--color-warning)', name: 'Parent missing', summary: row.id };
    const summary = `${plural(trace.spanCount, 'span')} · ${plural(trace.llmCalls, 'model call')}`;
    return { icon: ListTree, colour: 'var(--color-text-muted)', name: 'Whole trace', summary };
  });

  function onclick({ target }: MouseEvent): void {
    if (row.descendants && (target as Element).closest('.fold')) tree.toggle(row);
    else tree.select(row.id);
  }
</script>

<!-- The tree around it takes the keys. -->
<!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
<div
  {id}
  class={['line', { whole: row === WHOLE }]}
  role="treeitem"
  aria-level={row.depth + 1}
  aria-selected={row === tree.selected}
  aria-expanded={row.descendants ? !folded : undefined}
  style:--colour={look.colour}
  style:--depth={Math.min(row.depth, DEEPEST_INDENT)}
  {onclick}
>
  <span class="guides"></span>
  <span class={['fold', { folded }]}>
    {#if row.descendants}<ChevronRight size={14} />{/if}
  </span>
  <span class="glyph" title={span && KINDS[span.kind].label}><look.icon size={14} /></span>
  <span class="words">
    <span class="name">
      <span class="truncate" dir="auto" title={look.name}>{look.name}</span>
      {#if folded}<Badge label="+{formatCount(row.descendants)}" />{/if}
      {#if span && span.error !== null}<Badge label="Error" tone="warning" icon={TriangleAlert} />{/if}
      {#if span?.cancelled}<Badge label="Cancelled" icon={Ban} />{/if}
      {#if row.looped}<Badge label="Parent loop" tone="warning" />{/if}
    </span>
    <span class="summary truncate muted" title={look.summary}>{look.summary}</span>
  </span>
  <span class="timing">
    {#if span}
      <SpanBar
        startMs={row.startMs}
        lengthMs={span.latencyMs}
        firstTokenMs={span.timeToFirstTokenMs}
        totalMs={tree.totalMs}
      />
    {:else if row === WHOLE}
      <SpanBar startMs={0} lengthMs={trace.latencyMs} firstTokenMs={null} totalMs={tree.totalMs} />
    {:else}
      <span class="gap"></span>
    {/if}
  </span>
</div>

<style>
  .line {
    --indent: 0.875rem;
    display: flex;
    align-items: center;
    height: 100%;
    padding: 0 var(--space-4) 0 var(--space-1);
    font-size: var(--text-sm);
    line-height: 1.35;
    cursor: pointer;
  }
  .whole {
    border-bottom: var(--border);
  }
  .line:hover {
    background: var(--color-hover);
  }
  .line[aria-selected='true'] {
    background: var(--color-accent-soft);
    box-shadow: inset 3px 0 var(--color-accent);
  }
  .guides {
    flex: none;
    align-self: stretch;
    width: calc(var(--depth) * var(--indent));
    background: linear-gradient(to right, transparent 11px, var(--color-border) 0 12px, transparent 0) 0 / var(--indent);
  }
  .fold,
  .glyph {
    display: grid;
    flex: none;
    place-items: center;
    width: 1.5rem;
  }
  .fold {
    align-self: stretch;
    color: var(--color-text-muted);
  }
  .fold:not(.folded) :global(svg) {
    rotate: 90deg;
  }
  .glyph {
    height: 1.5rem;
    border-radius: var(--radius-md);
    background: color-mix(in srgb, var(--colour) 14%, transparent);
    color: var(--colour);
  }
  .words {
    flex: 1;
    min-width: 0;
    padding-inline: var(--space-2);
  }
  .name {
    display: flex;
    align-items: center;
    gap: var(--space-1);
    overflow: hidden;
    font-weight: var(--weight-medium);
  }
  .summary {
    font-size: var(--text-xs);
  }
  .timing {
    flex: 0 0 34%;
    min-width: 0;
  }
  .gap {
    display: block;
    border-top: 2px dashed var(--color-border-strong);
  }
  @media (width < 48rem) {
    .timing {
      flex-basis: 22%;
    }
  }
</style>
