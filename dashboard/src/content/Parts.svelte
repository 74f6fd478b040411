<!-- @component What one message holds. -->
<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import CornerDownRight from '@lucide/svelte/icons/corner-down-right';
  import Hand from '@lucide/svelte/icons/hand';
  import Wrench from '@lucide/svelte/icons/wrench';
  import Notice from '../ui/Notice.svelte';
  import Attachment from './Attachment.svelte';
  import type { Part } from './messages.ts';
  import Parts from './Parts.svelte';
  import Picture from './Picture.svelte';
  import Value from './Value.svelte';

  const ASIDE_LINES = 10;

  let { parts, lines }: { parts: Part[]; lines?: number } = $props();
</script>

{#each parts as part, index (index)}
  {#if part.kind === 'image'}
    <Picture url={part.url} {lines} />
  {:else if part.kind === 'attachment'}
    <Attachment {...part.attached} />
  {:else if part.kind === 'refusal'}
    <Notice tone="warning" icon={Hand}><strong>Refused</strong><Value value={part.value} {lines} /></Notice>
  {:else if part.kind === 'reasoning'}
    <div class="reasoning muted" role="group" aria-label="Reasoning">
      <p class="caption"><Brain size={13} />Reasoning{part.value ? '' : ', whose text was not recorded'}</p>
      {#if part.value}<Value value={part.value} lines={3} />{/if}
    </div>
  {:else if part.kind === 'call'}
    <div class="call" role="group" aria-label="Call of {part.name}">
      <div>
        <p class="caption">
          <Wrench size={13} />Calls <code class="name truncate">{part.name}</code>
          {#if part.id}<code class="id truncate wide-only">{part.id}</code>{/if}
        </p>
        <Value value={part.value} lines={ASIDE_LINES} />
      </div>
      {#if part.result}
        <div class="result">
          <p class="caption"><CornerDownRight size={13} />Result</p>
          <Parts parts={part.result} lines={ASIDE_LINES} />
        </div>
      {/if}
    </div>
  {:else}
    {#if part.caption}<code class="muted truncate">{part.caption}</code>{/if}
    <Value value={part.value} {lines} />
  {/if}
{/each}

<style>
  p {
    display: flex;
    align-items: center;
    gap: 0.375rem;
  }
  .reasoning {
    padding-left: 0.625rem;
    border-left: 2px solid var(--color-border-strong);
    font-size: var(--text-sm);
  }
  .call {
    border: var(--border);
    border-radius: var(--radius-md);
    background: var(--color-surface);
  }
  .call > div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-1);
    padding: var(--space-2) 0.625rem;
  }
  .result {
    border-top: var(--border);
  }
  .name {
    color: var(--color-text);
    font-weight: var(--weight-strong);
  }
  .id {
    max-width: 40%;
    margin-left: auto;
    font-size: var(--text-xs);
    font-weight: normal;
  }
</style>
