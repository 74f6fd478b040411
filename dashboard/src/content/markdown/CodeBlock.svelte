<script lang="ts">
  import type { Snippet } from 'svelte';
  import CopyButton from '../CopyButton.svelte';

  let { language, source, children }: { language: string; source: string; children: Snippet } = $props();
</script>

<figure dir="ltr">
  <figcaption class="caption">
    <bdi class="truncate">{language || 'Code'}</bdi><CopyButton label="Copy the code" text={() => source} />
  </figcaption>
  <pre><code>{@render children()}</code></pre>
</figure>

<style>
  figure {
    clear: both;
    border: var(--border);
    border-radius: var(--radius-md);
    background: var(--color-canvas);
  }
  figcaption {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 0.125rem var(--space-1) 0.125rem 0.625rem;
    border-bottom: var(--border);
  }
  pre {
    padding: var(--space-2) 0.625rem;
    tab-size: 4;
    white-space: pre-wrap;
  }
  pre :global {
    :is(.hljs-keyword, .hljs-name, .hljs-selector-tag, .hljs-meta) {
      color: var(--color-span-agent);
    }
    :is(.hljs-string, .hljs-regexp, .hljs-addition) {
      color: var(--color-success);
    }
    :is(.hljs-number, .hljs-literal, .hljs-variable, .hljs-symbol) {
      color: var(--color-warning);
    }
    :is(.hljs-title, .hljs-attr, .hljs-attribute, .hljs-built_in, .hljs-type) {
      color: var(--color-info);
    }
    .hljs-comment {
      color: var(--color-text-muted);
    }
    .hljs-deletion {
      color: var(--color-danger);
    }
  }
</style>
