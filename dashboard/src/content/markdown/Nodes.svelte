<script lang="ts">
  import Characters from '../Characters.svelte';
  import Picture from '../Picture.svelte';
  import CodeBlock from './CodeBlock.svelte';
  import type { MarkdownNode } from './nodes.ts';

  const OWN_DIRECTION = ['p', 'blockquote', 'ul', 'ol', 'table'];

  let { nodes }: { nodes: MarkdownNode[] } = $props();
</script>

{#snippet all(list: MarkdownNode[], nested: boolean)}
  {#each list as node, index (index)}
    {#if typeof node === 'string'}
      <Characters text={node} />
    {:else if node.type === 'image'}
      <Picture url={node.url} alt={node.alt} />
    {:else if node.type === 'link'}
      <a href={node.href} title={node.href} target="_blank" rel="noopener noreferrer nofollow">
        {@render all(node.children.length ? node.children : [node.href], true)}
      </a>
    {:else if node.type === 'code'}
      <CodeBlock language={node.language} source={node.source}>{@render all(node.children, true)}</CodeBlock>
    {:else if node.tag === 'br' || node.tag === 'hr'}
      <svelte:element this={node.tag} />
    {:else if node.tag === 'table'}
      <!-- It scrolls sideways, which the keyboard can do only with the focus on it. -->
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <table tabindex="0" dir={nested ? undefined : 'auto'}>{@render all(node.children, true)}</table>
    {:else}
      <svelte:element
        this={node.tag}
        class={node.class}
        dir={!nested && OWN_DIRECTION.includes(node.tag) ? 'auto' : undefined}
        {...node.value === undefined ? {} : { value: node.value }}
      >
        {@render all(node.children, true)}
      </svelte:element>
    {/if}
  {/each}
{/snippet}

<div class="markdown">{@render all(nodes, false)}</div>

<style>
  .markdown {
    overflow-wrap: anywhere;
  }
  .markdown :global {
    :is(p, ul, ol, blockquote, table, hr, figure):not(:first-child) {
      margin-top: 0.6em;
    }
    li > :is(ul, ol):not(:first-child),
    li + li {
      margin-top: 0.15em;
    }
    .heading {
      font-weight: var(--weight-strong);
    }
    .heading:not(:first-child) {
      margin-top: 1em;
    }
    :is(.h1, .h2) {
      font-size: 1.12em;
    }
    :is(ul, ol) {
      padding-inline-start: 1.6em;
      list-style: revert;
    }
    ::marker {
      color: var(--color-text-muted);
    }
    blockquote {
      padding-inline-start: var(--space-3);
      border-inline-start: 3px solid var(--color-border-strong);
      color: var(--color-text-muted);
    }
    hr {
      border: 0;
      border-top: var(--border);
    }
    a {
      color: var(--color-info);
    }
    :not(pre) > code {
      padding: 0.1em 0.3em;
      border-radius: var(--radius-sm);
      background: var(--color-hover);
      font-size: 0.92em;
      unicode-bidi: plaintext;
    }
    table {
      display: block;
      overflow-x: auto;
      border-collapse: collapse;
      font-size: var(--text-sm);
      overflow-wrap: normal;
    }
    :is(th, td) {
      padding: 0.3rem 0.6rem;
      border: var(--border);
      text-align: start;
    }
    th {
      background: var(--color-hover);
      font-weight: var(--weight-strong);
    }
    :is(th, td).right {
      text-align: right;
    }
    :is(th, td).center {
      text-align: center;
    }
  }
</style>
