<script lang="ts">
  import SquarePen from '@lucide/svelte/icons/square-pen';
  import MessagesSquare from '@lucide/svelte/icons/messages-square';
  import Star from '@lucide/svelte/icons/star';
  import { createQuery } from '@tanstack/svelte-query';
  import { commands } from '../api/commands.ts';
  import { queries } from '../api/queries.ts';
  import { links } from '../app/links.ts';
  import { router } from '../app/router.svelte.ts';
  import { session } from '../app/session.svelte.ts';
  import { readFilters } from '../filters/filters.ts';
  import PromoteForm from '../review/PromoteForm.svelte';
  import Button from '../ui/Button.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Facts from '../ui/Facts.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Opener from '../ui/Opener.svelte';
  import Page from '../ui/Page.svelte';
  import Erase from './Erase.svelte';
  import { figuresOf } from './facts.ts';
  import Neighbours from './Neighbours.svelte';
  import TraceView from './TraceView.svelte';

  let { id }: { id: string } = $props();

  const query = createQuery(() => queries.trace(id));
  const filters = $derived(readFilters(router.place.params));
  const parent = $derived({ label: 'Traces', href: links.traces({ ...filters, selected: id }) });
</script>

<Page title={query.data?.feature ?? query.data?.name ?? 'Trace'} {parent}>
  {#snippet actions()}
    <Neighbours traceId={id} {filters} />
    {#if query.data}
      {const { sessionId } = $derived(query.data)}
      <Erase noun="trace" erase={() => commands.eraseTrace(id)} next={links.traces()}>
        This deletes the trace with all its spans and its feedback{sessionId ? ', and the scores of its session' : ''}.
      </Erase>
      {#if sessionId}
        <span class="wide-only">
          <Button icon={MessagesSquare} href={links.session(sessionId)}>Open session</Button>
        </span>
      {/if}
      {#if query.data.llmCalls && session.can('edit')}
        <Button icon={SquarePen} href={links.playground({ trace: id })}>Open in playground</Button>
      {/if}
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
      <TraceView {trace} />
    {/snippet}
  </Loaded>
</Page>
