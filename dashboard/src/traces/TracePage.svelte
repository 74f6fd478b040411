<script lang="ts">
  import Star from '@lucide/svelte/icons/star';
  import { createQuery } from '@tanstack/svelte-query';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import Entries from '../content/Entries.svelte';
  import type { JsonObject } from '../lib/json.ts';
  import PromoteForm from '../review/PromoteForm.svelte';
  import Card from '../ui/Card.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Exchange from './Exchange.svelte';
  import { detailsOf, figuresOf } from './facts.ts';
  import Feedback from './Feedback.svelte';
  import SpanSheet from './SpanSheet.svelte';
  import SpanTree from './SpanTree.svelte';

  let { id }: { id: string } = $props();

  const query = createQuery(() => queries.trace(id));
</script>

{#snippet entries(title: string, object: JsonObject | null)}
  {#if object && Object.keys(object).length}<Card {title}><Entries {object} /></Card>{/if}
{/snippet}

<Page title={query.data?.feature ?? query.data?.name ?? 'Trace'} parent={{ label: 'Traces', href: links.traces() }}>
  {#snippet actions()}
    {#if query.data}
      <Opener label="Promote to a case" icon={Star} variant="primary" needs="edit">
        {#snippet dialog(onclose)}
          <Dialog title="Promote to a case" variant="sheet" {onclose}>
            <PromoteForm traceId={id} onpromoted={onclose} />
          </Dialog>
        {/snippet}
      </Opener>
    {/if}
  {/snippet}

  <Loaded {query}>
    {#snippet children(trace)}
      <Facts variant="figures" facts={figuresOf(trace)} />
      <div class="layout">
        <div class="stack">
          <Card title="Conversation"><Exchange recorded={trace} /></Card>
          <Card title="Spans" flush><SpanTree spans={trace.spans} /></Card>
        </div>
        <div class="stack">
          <Card title="Feedback">
            {#if trace.feedback.length}
              <Feedback events={trace.feedback} />
            {:else}
              <p class="note">None yet. Your app can send it with this trace's id.</p>
            {/if}
          </Card>
          <Card title="Details"><Facts facts={detailsOf(trace)} /></Card>
          {@render entries('Variables', trace.variables)}
          {@render entries('Metadata', trace.metadata)}
        </div>
      </div>
    {/snippet}
  </Loaded>
</Page>

{#if router.params.span}
  <SpanSheet
    traceId={id}
    spanId={router.params.span}
    onclose={() => router.replace(router.hrefWith({ span: undefined }))}
  />
{/if}

<style>
  .layout {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 23rem;
    gap: var(--space-4);
  }
  @media (width < 72rem) {
    .layout {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
